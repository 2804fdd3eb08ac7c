"""The built-in simulator: ideal differential drives that keep their last command, as real ones do."""

from __future__ import annotations

from functools import partial

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock

from caql_ros.motion.unicycle import STOP, TICK, Pose, accelerate, advance
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.pacer import Pacer
from caql_ros.ros.settings import Settings

REPEAT = 0.1  # Seconds of wall time between repeats of the poses, while time stands still.


class Simulator(RunNode):
    """Publishes true poses on `/NAME/odom`. A tick passes when it is due and the last one has been answered."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("simulator", settings)
        robots = self.scenario.robots
        self._poses: list[Pose] = [(*robot.start, robot.heading) for robot in robots]
        self._velocities, self._commands = [STOP] * len(robots), [STOP] * len(robots)
        self._ticks = self._ticks_at_repeat = 0
        self._due = True
        self._clock_out = self.create_publisher(Clock, "/clock", protocol.RELIABLE)
        self._odometry = []
        for k, name in enumerate(self.scenario.names):
            message = Odometry(child_frame_id=f"{name}/base_footprint")
            message.header.frame_id = protocol.FRAME
            publisher = self.create_publisher(Odometry, protocol.topic(name, protocol.ODOM), protocol.RELIABLE)
            self._odometry.append((publisher, message))
            commands = protocol.topic(name, protocol.CMD_VEL)
            self.subscribe_quietly(Twist, commands, partial(self._hear_command, k), protocol.RELIABLE)
        self._pacer = Pacer(self, self._advance)
        self.create_timer(REPEAT, self._repeat)
        if settings.speed:
            self.create_timer(TICK / settings.speed, self._fall_due)

    def _hear_command(self, index: int, twist: Twist) -> None:
        self._commands[index] = twist.linear.x, twist.angular.z

    def _fall_due(self) -> None:
        self._due = True
        self._advance()

    def _advance(self) -> None:
        if not self._due or self._pacer.answered < (self._ticks - 0.5) * TICK:
            return
        self._due = not self.settings.speed
        self._ticks += 1
        self.read_inbox()
        for k, robot in enumerate(self.scenario.robots):
            self._velocities[k] = accelerate(self._velocities[k], self._commands[k], robot.model, TICK)
            self._poses[k] = advance(self._poses[k], self._velocities[k], TICK)
        self._publish()

    def _repeat(self) -> None:
        if self._ticks == self._ticks_at_repeat:
            self._publish()
        self._ticks_at_repeat = self._ticks

    def _publish(self) -> None:
        now = protocol.stamp(self._ticks * TICK)
        for (publisher, message), pose, velocity in zip(self._odometry, self._poses, self._velocities, strict=True):
            message.header.stamp = now
            protocol.place(message.pose.pose, pose)
            message.twist.twist.linear.x, message.twist.twist.angular.z = velocity
            publisher.publish(message)
        self._clock_out.publish(Clock(clock=now))


if __name__ == "__main__":
    run_node(Simulator)
