"""The loop that joins drivers to the world: sense, hear, drive, move."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from caql_ros.errors import InputError, RunError
from caql_ros.motion.unicycle import STOP, TICK, Command
from caql_ros.records import events as ev
from caql_ros.records.recorder import Recorder
from caql_ros.simulation.senses import Localizer
from caql_ros.simulation.views import DEFAULT_LINK, Link, Views
from caql_ros.simulation.world import World
from caql_ros.world.rehearsal import Rehearsal
from caql_ros.world.scenario import Scenario


class Driver(Protocol):
    """Whatever drives one robot: a `Pilot`, or a peer that it is compared with."""

    def drive(self, now: float, poses: np.ndarray, goals: np.ndarray, scan: np.ndarray | None) -> Command:
        """The speed and turn rate for the next tick."""


DriverFactory = Callable[[Scenario, str], Driver]
"""Makes the driver of the robot of this name."""


@dataclass(frozen=True)
class Outage:
    """For `seconds` from the time `start`, a robot neither sends nor hears a pose.

    One that is only cut off goes on being driven. One that is `killed` brakes, and gets a new driver afterwards.
    """

    robot: str
    start: float
    seconds: float = math.inf
    killed: bool = False

    def __post_init__(self) -> None:
        if not (self.start >= 0 and self.seconds > 0):
            raise InputError(f"{self.robot}'s outage must start at 0 s or later, and last for more than 0 s.")


class Simulation:
    """A team on a floor, one tick at a time. Each driver has a view of its own.

    Attributes
    ----------
    drivers : one for each robot; None while it is killed.
    localizers : one for each robot if the rehearsal has odometry, else empty.
    reported : (N, 3) the poses that the robots last sent, which is what a hub sees. NaN is a silent robot.
    recorder : counts contacts, and keeps the other figures, from the true poses. To write a record, replace it
        before the first tick.
    """

    def __init__(
        self,
        scenario: Scenario,
        driver: DriverFactory,
        seed: int = 0,
        link: Link = DEFAULT_LINK,
        outages: Sequence[Outage] = (),
    ) -> None:
        self.world = World(scenario, seed)
        self.recorder = Recorder(scenario, truthful=True)
        self._outages = [(scenario.index(outage.robot), outage) for outage in outages]
        self._briefing = replace(scenario, rehearsal=Rehearsal())  # All that the robots are told of the floor.
        self._make_driver = driver
        self.drivers: list[Driver | None] = [driver(self._briefing, name) for name in scenario.names]
        self.localizers = [Localizer(scenario, index) for index in range(len(self.world.odometry))]
        self._views = Views(link, self.world.poses, np.random.default_rng([seed, 10]))
        self.reported = self.world.poses
        self._sense([STOP] * len(self.drivers))

    @property
    def now(self) -> float:
        """Seconds since the start."""
        return self.world.now

    @property
    def contacts(self) -> int:
        """How often a robot has touched a wall, a teammate or a prop."""
        return self.recorder.summary()["contacts"]

    def tick(self, goals: np.ndarray) -> None:
        """Drive towards `goals` (N, 2) for one tick. A row of NaN is an idle robot."""
        now = self.now
        self.record(goals)
        views = self._views.hear(self.reported, self._silent)
        commands = [
            driver.drive(now, view, goals, scan) if driver else STOP
            for driver, view, scan in zip(self.drivers, views, self._scans, strict=True)
        ]
        for name, command in zip(self._briefing.names, commands, strict=True):
            if not math.isfinite(command[0] + command[1]):
                raise RunError(f"{name}'s driver commanded {command} at {now:.2f} s. A command is two finite numbers.")
        self.world.step(commands, TICK)
        self._sense(commands)

    def _sense(self, commands: Sequence[Command]) -> None:
        """Take the scans that are due, and the poses that the robots send."""
        world = self.world
        self._scans = world.due_scans()
        shared, self.reported = self.reported, world.poses.copy()
        for index, localizer in enumerate(self.localizers):
            pose = localizer.locate(self.now, world.odometry[index].pose, self._scans[index], commands[index], shared)
            self.reported[index] = np.nan if pose is None else pose
        self._silent = self._apply_outages()
        if self._silent:
            self.reported[self._silent] = np.nan

    def _apply_outages(self) -> list[int]:
        """Kill and restart drivers, and give the robots that are silent now."""
        current = [(index, out) for index, out in self._outages if out.start <= self.now < out.start + out.seconds]
        killed = [index for index, outage in current if outage.killed]
        for index, outage in self._outages:
            if index in killed:
                self.drivers[index] = None
            elif self.drivers[index] is None:
                self.drivers[index] = self._make_driver(self._briefing, outage.robot)
        return [index for index, _ in current]

    def record(self, goals: np.ndarray) -> None:
        """Show the recorder this moment. Each tick does so first, so call it only after the last."""
        world, props = self.world, self.world.props
        self.recorder.tick(self.now, world.poses, goals)
        if not props:
            return
        self.recorder.props(self.now, props.boxes, props.discs, props.slow_floor)
        # The recorder finds contacts with walls and teammates by itself.
        for robot, kind in props.new_contacts(world.poses[:, :2]):
            self.recorder.add(ev.Contact(self.now, self._briefing.names[robot], kind))
