"""The built-in simulator: a `World` whose bases keep their last command, as real ones do."""

from __future__ import annotations

from functools import partial
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock

from caql_ros.motion.unicycle import STOP, TICK
from caql_ros.ros import protocol
from caql_ros.ros.clocks import REPEAT
from caql_ros.ros.node import RunNode, run_nodes
from caql_ros.ros.pacer import Pacer
from caql_ros.ros.rehearsal_topics import RehearsalTopics
from caql_ros.simulation.world import World


class Simulator(RunNode):
    """Publishes true poses on `/NAME/odom`. A tick passes when it is due and the last one has been answered."""

    def __init__(self, **options: Any) -> None:
        super().__init__("simulator", **options)
        self._world = World(self.scenario, self.settings.seed)
        self._commands = [STOP] * len(self.scenario.robots)
        self._time_at_repeat = 0.0
        self._due = True
        self._clock_out = self.create_publisher(Clock, "/clock", protocol.RELIABLE)
        self._odometry = []
        for k, name in enumerate(self.scenario.names):
            message = Odometry(child_frame_id=f"{name}/base_footprint")
            message.header.frame_id = protocol.FRAME
            publisher = self.create_publisher(Odometry, protocol.topic(name, protocol.ODOM), protocol.RELIABLE)
            self._odometry.append((publisher, message))
            commands = protocol.topic(name, protocol.CMD_VEL)
            self.create_subscription(Twist, commands, partial(self._hear_command, k), protocol.RELIABLE)
        self._rehearsal = RehearsalTopics(self)
        self._pacer = Pacer(self, self._advance)
        self.create_timer(REPEAT, self._repeat)
        if self.settings.speed:
            self.create_timer(TICK / self.settings.speed, self._fall_due)

    def _hear_command(self, index: int, twist: Twist) -> None:
        self._commands[index] = twist.linear.x, twist.angular.z

    def _fall_due(self) -> None:
        self._due = True
        self._advance()

    def _advance(self) -> None:
        if self._due and self._pacer.answered >= self._world.now - TICK / 2:
            self._due = not self.settings.speed
            self._world.step(self._commands, TICK)
            self._rehearse()
            self._publish()

    def _rehearse(self) -> None:
        world = self._world
        self._rehearsal.props(world.now, world.props, world.poses[:, :2])
        for index, scan in enumerate(world.due_scans()):
            if scan is not None:
                self._rehearsal.scan(index, world.now, scan)

    def _repeat(self) -> None:
        if self._world.now == self._time_at_repeat:
            self._publish()
        self._time_at_repeat = self._world.now

    def _publish(self) -> None:
        world, now = self._world, protocol.stamp(self._world.now)
        for (publisher, message), pose, velocity in zip(self._odometry, world.poses, world.velocities, strict=True):
            message.header.stamp = now
            protocol.place(message.pose.pose, pose)
            message.twist.twist.linear.x, message.twist.twist.angular.z = map(float, velocity)
            publisher.publish(message)
        for index, odometer in enumerate(world.odometry):
            self._rehearsal.odometry(index, world.now, odometer.pose)
        self._clock_out.publish(Clock(clock=now))


def main() -> None:
    """Run the simulator of a plan."""
    run_nodes(Simulator)
