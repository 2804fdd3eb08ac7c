"""One robot's guard: the only node that reads its pose source, and the only one that tells its base to move."""

from __future__ import annotations

import time
from typing import Any, Protocol

import numpy as np
from geometry_msgs.msg import TwistStamped

from caql_ros.motion.unicycle import STOP, Command
from caql_ros.ros import protocol
from caql_ros.ros.clocks import Clock, SimulatorClock, WallClock
from caql_ros.ros.drive import Drive
from caql_ros.ros.node import RobotNode, run_nodes
from caql_ros.ros.preflight import refuse_base
from caql_ros.ros.real_base import RealBase
from caql_ros.ros.rehearsed_base import RehearsedBase
from caql_ros.ros.simulated_base import SimulatedBase
from caql_ros.ros.team_feed import follow_team
from caql_ros.safety.guard import Guard
from caql_ros.sensing.senses import Senses
from caql_ros.sensing.wiring import simulated_wiring

LAST_ZEROS = 5
SAY_EVERY = 2.0  # s between two looks at whether the robot's own log needs a line.


class Base(Protocol):
    """A robot's wheels and sensors."""

    drive: Drive

    def sense(self, now: float, others: np.ndarray, run: str, armed: bool, begun: bool) -> Senses:
        """This tick's senses. `others` (N, 2) is NaN where a position is unknown.

        `run` is "" while none is heard, and it has `begun` once it has been armed.
        """

    def send(self, command: Command) -> None:
        """Command the base."""


class GuardNode(RobotNode):
    """Wires a `Guard` to a clock and a base."""

    def __init__(self, **options: Any) -> None:
        super().__init__("guard", **options)
        self._guard = Guard(self.scenario, self.index)
        self._tell = protocol.sender(self, self.topic(protocol.STATUS))
        # Of messages that wait together, the executor delivers first those that were subscribed to first.
        follow_team(self, self._guard.team)
        self.create_subscription(TwistStamped, self.topic(protocol.RAW), self._hear_command, protocol.LATEST)
        self._time, self._base = _connect(self)
        self._time.start(self._tick, self._stalled)
        self._said = ""
        if not self.settings.simulated:  # A simulation has one log, in which the hub speaks for all.
            self.create_timer(SAY_EVERY, self._say)

    def close(self) -> None:
        """Leave the base at rest: it has no timeout of its own."""
        for _ in range(LAST_ZEROS):
            self._base.send(STOP)
            time.sleep(0.02)
        self._base.drive.flush()

    def _hear_command(self, raw: TwistStamped) -> None:
        self._guard.hear_command((raw.twist.linear.x, raw.twist.angular.z), protocol.seconds(raw.header.stamp))

    def _tick(self) -> None:
        if self.settings.simulated:
            # The preflight can miss a base. But DDS delivers only to what this process knows, so here none is missed.
            refuse_base(self, self.robot.name, ours=1)
        guard, now = self._guard, self._time.now()
        state = guard.live_run(now)
        run, begun = (state.run, state.arming > 0) if state else ("", False)
        status = guard.tick(now, self._base.sense(now, guard.others, run, guard.in_action(now), begun))
        self._base.send(status.command)
        self._tell(status)

    def _stalled(self, seconds: float) -> None:
        """A paused simulation looks like a silent one, and a zero harms neither."""
        if seconds > self._guard.timeout:
            self._base.drive.send(STOP)
        self._tell(self._guard.status)

    def _say(self) -> None:
        if (why := self._guard.status.why) != self._said:
            self._said = why
            self.get_logger().info(f"Waiting: {why}" if why else "Driving")


def _connect(node: RobotNode) -> tuple[Clock, Base]:
    if node.settings.simulated:
        rehearsal = node.scenario.rehearsal
        wiring = simulated_wiring(node.robot, rehearsal)
        ticks = SimulatorClock(node, wiring.odom)
        has_senses = rehearsal.lidar or rehearsal.odometry
        return ticks, RehearsedBase(node, ticks, wiring) if has_senses else SimulatedBase(node, ticks)
    clock = WallClock(node)
    return clock, RealBase(node, clock)


def main() -> None:
    """`ros2 run caql_ros guard`."""
    run_nodes(GuardNode)
