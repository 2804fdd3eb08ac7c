"""One robot's guard: the only node that reads its pose source, and the only one that tells its base to move."""

from __future__ import annotations

import time
from collections.abc import Callable

import numpy as np
from geometry_msgs.msg import PoseArray, TwistStamped
from nav_msgs.msg import Odometry
from std_msgs.msg import String

from caql_ros.control.guard import Guard
from caql_ros.control.messages import Step
from caql_ros.errors import RunError
from caql_ros.motion.unicycle import STOP, TICK, Command
from caql_ros.ros import protocol
from caql_ros.ros.drive import Drive
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.preflight import refuse_base
from caql_ros.ros.real_base import RealBase
from caql_ros.ros.settings import Settings
from caql_ros.sensing.senses import Senses

LAST_ZEROS = 5
DEAF = 10.0  # s from its agent's first answer, after which a simulation's guard that hears no hub starts again.


class GuardNode(RunNode):
    """Ticks on a timer aboard a real robot, and on each `odom` in a simulation, whose stamp is then the clock."""

    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__("guard", settings, name)
        self._name, index = name, self.scenario.index(name)
        self._guard = Guard(self.scenario, index)
        self._tell = protocol.sender(self, protocol.STATUS)
        if settings.simulated:
            self._ticked_at: float | None = None
            self._answered_at: float | None = None
            self._drive = Drive(self, self.scenario.robots[index])
            self._send: Callable[[Command], None] = self._drive.send
            self.create_subscription(Odometry, protocol.ODOM, self._hear_simulator, protocol.LATEST)
            self.create_timer(0.1, self._watch_simulator)
        else:
            self._base = RealBase(self, index)
            self._drive, self._send = self._base.drive, self._base.send
            self._said = ""
            self.create_timer(TICK, self._sense)
            self.create_timer(2.0, self._say)
        hear_step = protocol.decoder(self, protocol.STEP, Step, self._guard.hear_step)
        self.subscribe_quietly(String, protocol.STEP, hear_step, protocol.LATEST)
        self.subscribe_quietly(PoseArray, protocol.POSES, self._hear_team, protocol.LATEST)
        self.subscribe_quietly(TwistStamped, protocol.RAW, self._hear_command, protocol.LATEST)

    def close(self) -> None:
        """Leave the base at rest: it has no timeout of its own."""
        for _ in range(LAST_ZEROS):
            self._send(STOP)
            time.sleep(0.02)
        self._drive.flush()

    def _hear_team(self, team: PoseArray) -> None:
        self._guard.hear_team(np.array([(pose.position.x, pose.position.y) for pose in team.poses]))

    def _hear_command(self, raw: TwistStamped) -> None:
        if self.settings.simulated and self._answered_at is None:
            self._answered_at = time.monotonic()
        self._guard.hear_command((raw.twist.linear.x, raw.twist.angular.z), protocol.seconds(raw.header.stamp))

    def _tick(self, now: float, senses: Senses) -> None:
        status = self._guard.tick(now, senses)
        self._send(status.command)
        self._tell(status)

    def _sense(self) -> None:
        self.read_inbox()
        guard, now = self._guard, time.monotonic()
        run, step = guard.live_run(now), guard.step
        armed, begun = (step.armed, step.arming > 0) if run and step else (False, False)
        self._tick(now, self._base.sense(now, guard.positions(), run, armed, begun))

    def _say(self) -> None:
        if (awaited := self._guard.awaited()) != self._said:
            self._said = awaited
            self.get_logger().info(f"Waiting: {awaited}" if awaited else "Driving")

    def _hear_simulator(self, odometry: Odometry) -> None:
        # The preflight can miss a base. But DDS delivers only to what this process knows, so here none is missed.
        refuse_base(self, self._name, ours=1)
        now = protocol.seconds(odometry.header.stamp)
        if now < self._guard.status.time:
            raise RunError("the simulation's time went backwards. Start a new run instead of resetting the world.")
        if now > self._guard.status.time or self._ticked_at is None:
            self._ticked_at = time.monotonic()
            self.read_inbox()
            self._tick(now, Senses(protocol.planar(odometry.pose.pose)))

    def _watch_simulator(self) -> None:
        """A paused simulation looks like a silent one, and a zero harms neither. The repeat serves late joiners."""
        silence = 0.0 if self._ticked_at is None else time.monotonic() - self._ticked_at
        if silence > self._guard.tuning.timeout:
            self._send(STOP)
        if silence > 0.1:
            self._tell(self._guard.status)
        # On a busy machine DDS now and then fails to match one pair of endpoints, for good. A new process matches anew.
        if self._guard.step is None and self._answered_at and time.monotonic() - self._answered_at > DEAF:
            self.read_inbox()
            self.finished = self._guard.step is None


if __name__ == "__main__":
    run_node(GuardNode)
