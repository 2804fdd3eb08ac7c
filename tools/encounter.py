"""Follows two Pilots through `doorway`, and writes docs/encounter.md and its pictures from what they did."""

import cmath
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import jinja2
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from caql_ros import Pilot, load_scenario, palette
from caql_ros.motion.unicycle import TICK
from caql_ros.pilot.navigator import EPSILON
from caql_ros.pilot.passing import Passing
from caql_ros.plots.floor import STOP_MARK, FloorPicture, key, robot_keys
from caql_ros.safety.speed_limit import CollisionGuard
from caql_ros.simulation.loop import Simulation
from caql_ros.values.group import Outcome
from caql_ros.values.plan import SLOT, Member, Plan, in_slots
from caql_ros.values.search import alone
from caql_ros.world.plane import to_complex, to_rows

SCENARIO = load_scenario("doorway")
MOMENT = 0.4  # s: the second decision, by which the robots are rolling and their views are late.
MARK_EVERY = 4  # s between the times that are written along a path.
LONGEST = 60  # s after which the lap has failed.


@dataclass
class Decision:
    """One conflict, as one Pilot saw it."""

    outcomes: list[Outcome]
    """By the index of the robot that goes first."""
    chosen: Outcome
    slot: int

    @property
    def members(self) -> list[Member]:
        """Both robots, in the scenario's order."""
        return [outcome.first.member for outcome in self.outcomes]


class WatchedPilot(Pilot):
    """A Pilot that notes what it hears, decides and commands. It drives as any other."""

    def __init__(self, scenario, name):
        super().__init__(scenario, name)
        self.views, self.commands, self.allowed, self.decisions = [], [], [], {}
        self._second_guard = CollisionGuard(scenario, self.index)

    def drive(self, now, poses, goals, scan=None):
        """One tick."""
        choose = Passing.choose

        def noted(passing, one, other, slot):
            chosen = choose(passing, one, other, slot)
            outcomes = sorted((one, other), key=lambda outcome: outcome.first.member.index)
            self.decisions.setdefault(round(now / TICK), Decision(outcomes, chosen, slot))
            return chosen

        with patch.object(Passing, "choose", noted):
            command = super().drive(now, poses, goals, scan)
        flat_out = self.scenario.robots[self.index].model.max_speed, command[1]
        self.allowed.append(self._second_guard.check(now, poses, flat_out)[0])
        self._second_guard.own.command = command
        self.views.append(poses)
        self.commands.append(command)
        return command


class Encounter:
    """One lap, with the default noise, delay and seed."""

    def __init__(self) -> None:
        simulation, poses = Simulation(SCENARIO, WatchedPilot), []
        self.pilots = simulation.drivers
        while not all(pilot.status.activity == "arrived" for pilot in self.pilots):
            assert simulation.now < LONGEST
            poses.append(simulation.world.poses.copy())
            simulation.tick(SCENARIO.goals)
        self.poses, self.summary = np.array(poses), simulation.recorder.summary()
        self.tick = round(MOMENT / TICK)
        self.decisions = [pilot.decisions[self.tick] for pilot in self.pilots]
        self.members = self.decisions[0].members
        self.alone = [alone(member) for member in self.members]
        # The page's text tells this story, so it must be written again if the Pilots no longer act so.
        assert all(decision.chosen is decision.outcomes[0] for decision in self.decisions)
        assert self.summary["contacts"] == 0

    def page(self) -> str:
        """The text of docs/encounter.md."""
        model, lanes = SCENARIO.robots[1].model, self.members[0].lanes
        speeds, turns = np.transpose(self.pilots[1].commands)
        bend = int(np.abs(turns * speeds).argmax())
        template = Path(__file__).with_name("encounter.md.j2").read_text(encoding="utf-8")
        return jinja2.Template(template, undefined=jinja2.StrictUndefined, keep_trailing_newline=True).render(
            moment=MOMENT,
            epsilon=EPSILON,
            views={
                "The truth": self.poses[self.tick],
                **{f"{SCENARIO.names[p.index]} hears": p.views[self.tick] for p in self.pilots},
            },
            places=len(lanes.places),
            moves=len(lanes.tails),
            lane=lanes.width,
            options=_options(self.members[0]),
            alone=[plan.cost for plan in self.alone],
            conflict=self.decisions[0].slot * SLOT,
            decisions=dict(zip(SCENARIO.names, self.decisions, strict=True)),
            bend={"time": bend * TICK, "speed": speeds[bend], "turn": turns[bend]},
            track=model.wheel_separation,
            seconds=len(self.poses) * TICK,
            summary=self.summary,
            guard_stops=sum(pilot.guard_stops for pilot in self.pilots),
        )

    def figures(self) -> dict[str, Figure]:
        """By file name."""
        outcomes = self.decisions[0].outcomes
        return {
            "encounter_lanes.png": self._lanes(),
            "encounter_alone.png": self._conflict(),
            "encounter_first.png": _plans(outcomes[0][:2], "robot1 goes first").figure,
            "encounter_second.png": _plans(outcomes[1][:2], "robot2 goes first").figure,
            "encounter_driven.png": self._driven(),
            "encounter_commands.png": self._commands(),
        }

    def _lanes(self) -> Figure:
        picture = FloorPicture(SCENARIO, "The lanes, and robot1's seconds to go from each place", zoom=1.4)
        member = self.members[0]
        lanes, q = member.lanes, np.add(member.values.cost, member.values.array)
        links = to_rows(lanes.places[lanes.tails].repeat(2)).reshape(-1, 2, 2)
        links[:, 1] = to_rows(lanes.places[lanes.heads])
        picture.axes.add_collection(LineCollection(list(links), colors="0.8", linewidths=1, zorder=1))
        for place, point in enumerate(lanes.places):
            seconds = q[lanes.leaving[place]].min()
            if place in member.values.exits:
                seconds = abs(point - member.values.goal) / member.values.travel.speed
            box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            picture.axes.text(point.real, point.imag, f"{seconds:.0f}", size=8, ha="center", va="center", bbox=box)
        picture.robots(self.poses[self.tick, :, :2])
        picture.goals(SCENARIO.goals[:1], [0])
        picture.legend([*robot_keys(SCENARIO), key("robot1's goal", "s", color=(*palette.colour(0), 0.3))])
        return picture.figure

    def _conflict(self) -> Figure:
        picture = _plans(self.alone, "Each robot's plan if it were alone", [key("conflict", **STOP_MARK)])
        place = np.mean([plan.positions(np.array([self.decisions[0].slot])) for plan in self.alone])
        picture.axes.plot(place.real, place.imag, markersize=12, mew=2.5, **STOP_MARK)
        return picture.figure

    def _driven(self) -> Figure:
        picture = FloorPicture(SCENARIO, "Where they drove")
        for robot, path in enumerate(to_complex(self.poses[..., :2]).T):
            _path(picture, robot, path, round(MARK_EVERY / TICK))
        picture.legend([*robot_keys(SCENARIO), key("seconds since the start", ".", color=palette.INK)])
        return picture.figure

    def _commands(self) -> Figure:
        figure = Figure(figsize=(7, 3.8), layout="constrained")
        speed, turn = figure.subplots(2, sharex=True)
        times = np.arange(len(self.poses)) * TICK
        for pilot in self.pilots:
            style = {"color": palette.colour(pilot.index), "linewidth": 1.3, "label": SCENARIO.names[pilot.index]}
            for axes, values in zip((speed, turn), np.transpose(pilot.commands), strict=True):
                axes.plot(times, values, **style)
        speed.fill_between(times, self.pilots[1].allowed, color="0.9", label="what robot2's guard would allow")
        speed.set(ylabel="speed (m/s)")
        turn.set(ylabel="turn rate (rad/s)", xlabel="seconds since the start")
        figure.legend(*speed.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
        return figure


def _options(member: Member) -> list[dict]:
    """The moves that can follow the one that the robot is on, with the terms of their Q."""
    values, lanes = member.values, member.lanes
    return [
        {"name": lanes.name(cmath.rect(1, lanes.bearing[move])), "turn": charge}
        | {"cost": values.cost[move], "to_go": values.to_go[move]}
        for move, _, charge in values.travel.onward(alone(member).moves[0])
    ]


def _plans(plans: list[Plan], title: str, keys=()) -> FloorPicture:
    picture = FloorPicture(SCENARIO, title)
    for plan in plans:
        slots = np.arange(plan.arrivals[-1] + 1)
        _path(picture, plan.member.index, plan.positions(slots), in_slots(MARK_EVERY))
    picture.legend([*robot_keys(SCENARIO), key("seconds from now", ".", color=palette.INK), *keys])
    return picture


def _path(picture: FloorPicture, robot: int, path: np.ndarray, every: int) -> None:
    """A robot at its start, and its path. Times are written on the robot's own side, since the two paths overlap."""
    colour, side = palette.colour(robot), 2 * robot - 1
    picture.axes.plot(path.real, path.imag + 0.015 * side, color=colour, linewidth=1.6, zorder=5)
    picture.robots(to_rows(path[:1]), [robot])
    times: dict[complex, list[str]] = {}  # A robot that waits has several at one spot.
    for number, point in enumerate(path[every::every], 1):
        spot = next((spot for spot in times if abs(spot - point) < 0.2), point)
        times.setdefault(spot, []).append(str(number * MARK_EVERY))
    for spot, texts in times.items():
        picture.axes.plot(spot.real, spot.imag + 0.015 * side, ".", color=colour, markersize=9, zorder=7)
        label = {"color": colour, "size": 9, "weight": "bold", "ha": "center", "va": "center", "zorder": 9}
        picture.axes.text(spot.real, spot.imag + 0.18 * side, ", ".join(texts), **label)
