"""A whole simulated run, as `caql simulate` makes it: Pilots, goals from the dispatcher, and a record."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from caql_ros.errors import InputError
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.endless import EndlessGoals
from caql_ros.jobs.laps import Laps
from caql_ros.jobs.member import DROP_AFTER
from caql_ros.jobs.routine import Routine
from caql_ros.pilot.policy import Policy
from caql_ros.records import events as ev
from caql_ros.records.checkpoints import check_checkpoints
from caql_ros.records.recorder import Recorder
from caql_ros.records.summary import count
from caql_ros.records.writer import check_free
from caql_ros.simulation.loop import DriverFactory, Outage, Simulation
from caql_ros.simulation.pilots import Pilots
from caql_ros.simulation.views import DEFAULT_LINK, Link
from caql_ros.world.scenario import Scenario

DEFAULT_LAPS = 2
CHECKPOINT_EVERY = 600.0  # Simulated seconds, which is the most that a killed run loses.


@dataclass(frozen=True)
class Result:
    """How a run went."""

    summary: dict[str, Any]
    """What `caql simulate --json` prints."""
    failure: str
    """Why the run could not finish, or what went wrong in it. Empty for a good run."""


def simulate(
    scenario: Scenario,
    laps: int | None = None,
    minutes: float | None = None,
    *,
    learn: bool = True,
    coordinator: str = "abap",
    policy: Policy = None,
    explore: int = 0,
    seed: int = 0,
    link: Link = DEFAULT_LINK,
    outages: Sequence[Outage] = (),
    record: str | Path | None = None,
    checkpoints: str | Path | None = None,
    driver: DriverFactory | None = None,
    progress: Callable[[int], object] | None = None,
    listen: Callable[[ev.Event], object] | None = None,
    time_limit: float = math.inf,
) -> Result:
    """Drive `laps` laps (2 unless given), or to endless random goals for `minutes` of simulated time.

    `driver` makes each robot's driver in place of a Pilot. `progress` is told of each lap, or else of each second.
    `listen` is told of each arrival, lap and drop. Laps that are not over after `time_limit` simulated seconds fail.
    """
    routine = _routine(scenario, laps, minutes, seed)
    folder = Path(record) if record else None
    if checkpoints:
        policy_file = Path(policy) if isinstance(policy, str | Path) else None
        check_checkpoints(Path(checkpoints), scenario.names, policy_file, folder)
    if folder:
        check_free(folder)
    pilots = Pilots(seed, learn, coordinator, policy, explore, checkpoints, endless=minutes is not None)
    simulation = Simulation(scenario, driver or pilots.make, seed, link, outages)
    pilots.save(replace=False)  # A folder that cannot be written is then refused before the run, and not after it.
    options = {"backend": "simulate", "seed": seed, "coordinator": coordinator, "learn": learn, **asdict(link)}
    options |= {"minutes": minutes, "explore": explore, "outages": [str(outage) for outage in outages]}
    with Recorder(scenario, True, folder, options) as simulation.recorder:
        simulation.recorder.keep_policies(pilots.loaded_files)
        run = _Run(simulation, Dispatcher(scenario, routine), None if driver else pilots, outages, listen)
        try:
            run.play(time_limit if minutes is None else 60 * minutes, progress or (lambda _: None))
        finally:
            pilots.save()
            pilots.keep_memories(simulation.recorder)
        return run.result()


def _routine(scenario: Scenario, laps: int | None, minutes: float | None, seed: int) -> Routine:
    if minutes is not None:
        if laps is not None:
            raise InputError("give laps or minutes, not both.")
        if not 0 < minutes < math.inf:
            raise InputError(f"a run lasts more than 0 minutes, and has an end: not {minutes}.")
        return EndlessGoals(scenario, seed)
    if laps is not None and laps < 1:
        raise InputError(f"a run has 1 lap or more, not {laps}.")
    if all(robot.idle for robot in scenario.robots):
        raise InputError(
            f"{scenario.name}: no robot has a goal, so there are no laps. Give --minutes for random goals."
        )
    return Laps(scenario, laps or DEFAULT_LAPS)


class _Run:
    """Carries goals from the dispatcher to the simulation, and poses and statuses back."""

    def __init__(
        self,
        simulation: Simulation,
        dispatcher: Dispatcher,
        pilots: Pilots | None,
        outages: Sequence[Outage],
        listen: Callable[[ev.Event], object] | None,
    ) -> None:
        self._simulation, self._dispatcher, self._pilots, self._outages = simulation, dispatcher, pilots, outages
        self._listen = listen
        self._lap_ends = [0.0]
        self._drop_outs: list[str] = []  # Of robots that were given no outage.

    def play(self, seconds: float, progress: Callable[[int], object]) -> None:
        simulation, dispatcher, pilots = self._simulation, self._dispatcher, self._pilots
        routine, saved_at = dispatcher.routine, 0.0
        while True:
            now, laps = simulation.now, routine.laps
            statuses = pilots.report(simulation) if pilots else None
            exploring = pilots and pilots.exploring(simulation)
            for event in dispatcher.tick(now, simulation.reported, statuses, running=not exploring):
                self._hear(event)
            if routine.laps > laps or (isinstance(routine, EndlessGoals) and now and now % 1 == 0):
                progress(1)
            if routine.finished or routine.failure or now >= seconds or self._is_deserted():
                break
            if pilots:
                pilots.face(dispatcher.headings)
                if now - saved_at >= CHECKPOINT_EVERY:
                    pilots.save()
                    saved_at = now
            simulation.tick(dispatcher.goals)
        simulation.record(dispatcher.goals)

    def result(self) -> Result:
        routine, recorder = self._dispatcher.routine, self._simulation.recorder
        summary = recorder.summary()
        summary["lap_seconds"] = [round(b - a, 3) for a, b in zip(self._lap_ends, self._lap_ends[1:], strict=False)]
        summary["goals_given_up"] = routine.given_up if isinstance(routine, EndlessGoals) else 0
        failures = [routine.failure, *self._drop_outs[:1], "no robot is left to drive" * self._is_deserted()]
        if isinstance(routine, Laps) and not routine.finished and not any(failures):
            failures.append(f"lap {routine.laps + 1} was not over after {summary['seconds']:.0f} s")
        if first := recorder.first_contact:
            touch = f"{first.robot} and {first.other}, at {first.time:.1f} s"
            failures.append(f"{count(summary['contacts'], 'contact')}, the first between {touch}")
        summary["failure"] = "; ".join(filter(None, failures))
        return Result(summary, summary["failure"])

    def _hear(self, event: ev.Event) -> None:
        self._simulation.recorder.add(event)
        if self._listen:
            self._listen(event)
        if isinstance(event, ev.Lap):
            self._lap_ends.append(event.time)
        # Laps go on without a robot that has dropped out. Unless that was asked for, their times would mislead.
        elif isinstance(event, ev.Drop) and event.dropped and all(event.robot != out.robot for out in self._outages):
            self._drop_outs.append(f"at {event.time:.0f} s, {event.reason}")

    def _is_deserted(self) -> bool:
        """Whether every robot that has work has dropped out, and none is due back."""
        dispatcher, now = self._dispatcher, self._simulation.now
        endless = isinstance(dispatcher.routine, EndlessGoals)
        workers = zip(dispatcher.team, dispatcher.scenario.robots, strict=True)
        if not all(member.out for member, robot in workers if endless or not robot.idle):
            return False
        return not any(now - DROP_AFTER < outage.start + outage.seconds < math.inf for outage in self._outages)
