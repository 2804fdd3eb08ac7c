"""The guard's invariant: whatever its agent commands, a robot can stop short of everything.

A wall does not move, so the whole gap to it is the robot's to brake in. The gap to a teammate is shared: each may use
half, so the two never need to agree on anything. (One that faces away cannot use its half in time, so a follower
may.) Only the part of a motion that closes a gap counts, so robots pass in neighbouring lanes at full speed, and one
that is too near can always turn and leave.

    robot |-- its half --|- kept -|- unseen -|-- the teammate's half --| teammate
"""

from __future__ import annotations

import cmath
import math

import numpy as np

from caql_ros.motion.own_pose import OwnPose
from caql_ros.motion.teammates import SMOOTHING_LAG, Teammates
from caql_ros.motion.unicycle import STOP, TICK, Command, clamp
from caql_ros.world.models import RobotModel
from caql_ros.world.plane import dot, to_complex
from caql_ros.world.scenario import Scenario
from caql_ros.world.walls import Walls

STATED_DELAY = 0.25
"""Seconds by which the shared poses may be late. A longer delay that shows in the robot's own pose counts instead."""
STALE = 0.3
"""Seconds without its own pose after which a robot stops."""
REACTION = 2 * TICK
"""Seconds from a decision until the wheels obey the next: one tick, and as long again for the base."""
KEPT = 0.6
"""The share of a margin that no robot drives into: 3 cm, for a pose that is steadily 2 cm off along both axes.
The rest is for following a lane inexactly."""
# A robot that creeps on whenever the noise shows room ends up as near as the worst error of a long time allows.
_DEVIATIONS = 4.5  # Of a smoothed pose's error that are kept free, where that is more than the share of the margin.
_OWN_ERROR = 2 / 3  # A robot knows its commands, so its own pose is smoothed to this share of a teammate's error.
_ROLLS_ON = 0.6  # s for which a robot may still move after it falls silent: its guard's timeout, and its braking.
_CRAWL = 0.01  # m/s. A TurtleBot3 takes less than this for zero.


def braking_distance(speed: float, model: RobotModel) -> float:
    """How far a robot goes on after the decision that lets it drive at `speed`."""
    return speed * REACTION + speed**2 / (2 * model.max_accel)


def speed_to_stop_within(distance: float, model: RobotModel) -> float:
    """The inverse of `braking_distance`."""
    return model.max_accel * (math.sqrt(REACTION**2 + 2 * max(distance, 0.0) / model.max_accel) - REACTION)


class CollisionGuard:
    """Slows or stops one robot's commands. Call it at every tick."""

    def __init__(self, scenario: Scenario, index: int) -> None:
        self._robots, self._index = scenario.robots, index
        self._robot = robot = scenario.robots[index]
        self.own, self.team = OwnPose(robot.model), Teammates(len(scenario.robots))
        self._braking = braking_distance(robot.model.max_speed, robot.model)
        self._walls = Walls(scenario.floor, robot.clearance + 3 * self._braking)
        fastest = max(other.model.max_speed for other in scenario.robots)
        self._reach = robot.clearance + scenario.clearances.max() + 4 * self._braking + 2 * _ROLLS_ON * fastest
        self.cause = ""
        """What limited the last command: "", "pose", "wall", "obstacle" or a teammate's name."""
        self.in_the_way = 0j
        """The direction of that."""

    @property
    def blind(self) -> bool:
        """Whether the robot lacks its own pose, or has never been told where some teammate is."""
        return self.own.stale_for > STALE or self.team.unplaced

    def check(self, now: float, poses: np.ndarray, command: Command, echoes: np.ndarray | None = None) -> Command:
        """`observe`, then `limit`."""
        self.observe(now, poses)
        return self.limit(command, echoes)

    def observe(self, now: float, poses: np.ndarray) -> None:
        """Take in the shared poses (N, 3)."""
        x, y, heading = poses[self._index].tolist()
        self.own.update(now, complex(x, y), heading)
        self.team.update(now, poses)

    def limit(self, command: Command, echoes: np.ndarray | None = None) -> Command:
        """The command that the base may have. `echoes` (P, 2) are what the lidar has seen nearby, on the map."""
        model, self.cause = self._robot.model, ""
        if self.blind or not math.isfinite(command[0] + command[1]):
            self.cause, self.own.command = "pose" if self.blind else "", STOP
            return STOP
        speed, turn = min(max(command[0], 0.0), model.max_speed), clamp(command[1], model.max_turn_rate)
        if speed:
            free, cause, direction = self._free_run(turn, echoes)
            allowed = speed_to_stop_within(free, model)
            if allowed < speed:
                speed, self.cause, self.in_the_way = allowed if allowed >= _CRAWL else 0.0, cause, direction
        self.own.command = speed, turn
        return speed, turn

    def _free_run(self, turn: float, echoes: np.ndarray | None) -> tuple[float, str, complex]:
        """How far the robot may go, and the name and direction of what ends that."""
        own, robot = self.own, self._robot
        # The robot may go on turning while it brakes, at the rate that it has or the one that it is told.
        swing = REACTION + robot.model.max_speed / robot.model.max_accel / 2
        headings = [cmath.rect(1, own.heading + rate * swing) for rate in {0.0, turn, own.velocity[1]}]
        doubt = _DEVIATIONS * self.team.error
        kept = max(KEPT * robot.margin, _OWN_ERROR * doubt)
        # It may be further on than it seems if its pose is later than it seems, or if the next call comes late.
        overrun = own.velocity[0] * (max(STATED_DELAY - own.delay, 0.0) + max(own.interval - TICK, 0.0))
        gaps = [(abs(wall) - robot.model.radius - kept, wall, "wall") for wall in self._walls.offsets(own.point)]
        gaps += self._shares(doubt)
        if echoes is not None and len(echoes):
            gaps += self._echo_gaps(echoes, kept)
        free, cause, direction = math.inf, "", 0j
        for gap, offset, name in gaps:
            if gap < self._braking + overrun:
                towards = offset / abs(offset) if offset else headings[0]
                closing = max(dot(towards, heading) for heading in headings)
                # A robot inside the kept distance must lead away, the more steeply the deeper it is.
                if gap <= 0 and closing > gap / robot.margin / 2:
                    return 0.0, name, towards
                if gap > 0 and gap < closing * free:
                    free, cause, direction = gap / closing, name, towards
        return free - overrun, cause, direction

    def _shares(self, doubt: float) -> list[tuple[float, complex, str]]:
        """This robot's share of the gap to each near teammate, with the offset to it and its name."""
        own, team, robot = self.own, self.team, self._robot
        late = max(STATED_DELAY, own.delay) + SMOOTHING_LAG
        stopping = robot.model.max_speed / robot.model.max_accel
        shares = []
        for k in (np.abs(team.points - own.point) < self._reach).nonzero()[0].tolist():
            if k != self._index:
                other, offset = self._robots[k], team.points.item(k) - own.point
                back = -offset / (abs(offset) or 1.0)
                # It cannot reverse, so since its pose was taken it has come nearer only if it faces this way.
                model, facing = other.model, dot(back, cmath.rect(1, team.headings.item(k)))
                closing = max(dot(back, team.velocities.item(k)), 0.0)
                closing += max(facing, 0.0) * model.max_accel * SMOOTHING_LAG / 2  # It may just have set off.
                unheard = min(team.unheard_for(k), _ROLLS_ON)
                # One that faces away must first turn side on.
                turning = math.asin(min(max(-facing, 0.0), 1.0)) / model.max_turn_rate
                unseen = min(closing, model.max_speed) * late + model.max_speed * max(unheard - turning, 0.0)
                kept = max(KEPT * (robot.margin + other.margin), math.hypot(1, _OWN_ERROR) * doubt)
                gap = abs(offset) - robot.model.radius - model.radius - kept
                theirs = min((gap - unseen) / 2, model.max_speed * max(late + stopping - turning, 0.0))
                # Coming nearer than the kept distance is a fact. What is unseen only takes away the room to brake.
                shares.append((gap - unseen - theirs if gap > unseen else min(gap, 0.0) / 2, offset, other.name))
        return shares

    def _echo_gaps(self, echoes: np.ndarray, kept: float) -> list[tuple[float, complex, str]]:
        """The gap to what the robot would touch first if it drove straight on. One echo alone is taken for noise."""
        own, radius = self.own, self._robot.model.radius + kept / 2
        ahead = cmath.rect(1, own.heading)
        seen = (to_complex(echoes) - own.point) / ahead
        seen = seen[(seen.real > 0) & (np.abs(seen.imag) < radius)]
        if len(seen) < 2:
            return []
        runs = seen.real - np.sqrt(radius**2 - seen.imag**2)
        second = runs.argpartition(1)[1]
        offset = seen.item(second) * ahead
        return [(max(runs.item(second) - kept, 0.0) * dot(offset, ahead) / abs(offset), offset, "obstacle")]
