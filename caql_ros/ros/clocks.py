"""What makes a guard or the hub tick, and tells it the time: the wall clock, or a simulation's."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Protocol

from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry

from caql_ros.errors import RunError
from caql_ros.motion.unicycle import TICK, Pose
from caql_ros.ros import protocol
from caql_ros.ros.node import RobotNode, RunNode

REPEAT = 0.25  # s of wall time between repeats while a simulation's time stands still, for nodes that start late.


class Clock(Protocol):
    """A guard's source of time."""

    def now(self) -> float:
        """Seconds, from any origin."""

    def start(self, tick: Callable[[], None], stalled: Callable[[float], None]) -> None:
        """Call `tick` once a tick, and `stalled` now and then with the wall seconds for which time has stood still."""


class WallClock:
    """This machine's own, which never stalls."""

    def __init__(self, node: RunNode) -> None:
        self._node = node

    def now(self) -> float:
        """Seconds since the machine started."""
        return time.monotonic()

    def stamp(self) -> Time:
        """The time for a message's header."""
        return self._node.get_clock().now().to_msg()

    def start(self, tick: Callable[[], None], stalled: Callable[[float], None] | None = None) -> None:
        """Call `tick` 20 times a second."""
        self._node.create_timer(TICK, tick)

    def hear(self, index: int, seconds: float) -> None:
        """A real guard's time says nothing of this machine's."""


class SimulatorClock:
    """The stamps of one robot's odometry on `topic`. `pose` is the one of the present tick."""

    def __init__(self, node: RobotNode, topic: str) -> None:
        self._node, self._topic = node, topic
        self._now, self._ticked_at = -math.inf, math.inf
        self.pose: Pose | None = None

    def now(self) -> float:
        """Simulated seconds."""
        return self._now

    def start(self, tick: Callable[[], None], stalled: Callable[[float], None]) -> None:
        """As `Clock.start`."""

        def hear(odometry: Odometry) -> None:
            now = protocol.seconds(odometry.header.stamp)
            # A real base's odometry has a frame of its own, and its clock must not end a run for the wrong reason.
            if odometry.header.frame_id.lstrip("/") != protocol.FRAME:
                return
            if now < self._now:
                raise RunError("the simulation's time went backwards. Start a new run instead of resetting the world.")
            if now > self._now:
                self._now, self._ticked_at, self.pose = now, time.monotonic(), protocol.planar(odometry.pose.pose)
                tick()

        def watch() -> None:
            if (silence := time.monotonic() - self._ticked_at) > REPEAT:
                stalled(silence)

        self._node.create_subscription(Odometry, self._topic, hear, protocol.LATEST)
        self._node.create_timer(REPEAT, watch)


class GuardsClock:
    """A simulation's time, as its hub has it from the guards. It ticks when all have, or when one is a tick late."""

    def __init__(self, node: RunNode, since: float) -> None:
        self._node = node
        self._times = [-math.inf] * len(node.scenario.robots)
        self._now, self._ticked = since, -math.inf

    def now(self) -> float:
        """Simulated seconds."""
        return self._now

    def stamp(self) -> Time:
        """The time for a message's header."""
        return protocol.stamp(self._now)

    def start(self, tick: Callable[[], None]) -> None:
        """Call `tick` once a tick, and also while time stands still."""
        self._tick, self._repeated = tick, -math.inf
        self._node.create_timer(REPEAT, self._repeat)

    def _repeat(self) -> None:
        if self._now == self._repeated:
            self._tick()
        self._repeated = self._now

    def hear(self, index: int, seconds: float) -> None:
        """A guard has ticked at this time."""
        self._times[index] = seconds
        self._now = max(self._now, seconds)
        if self._now > self._ticked and (min(self._times) == self._now or self._now - self._ticked > 1.5 * TICK):
            self._ticked = self._now
            self._tick()
