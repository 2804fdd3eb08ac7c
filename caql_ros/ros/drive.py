"""Commands to a base, in the message type that it subscribes to."""

from __future__ import annotations

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration

from caql_ros.motion.unicycle import STOP, Command
from caql_ros.ros import protocol
from caql_ros.ros.commands import KINDS, ForeignCommands, bases, kind_of, sign
from caql_ros.ros.node import RunNode
from caql_ros.sensing.wiring import wiring_of
from caql_ros.world.scenario import Robot


class Drive:
    """The publisher on a robot's `cmd_vel`. It follows a base that starts late, or restarts with the other type.

    A `watchful` one also listens there, and answers a foreign command with zero at once.
    """

    def __init__(self, node: RunNode, robot: Robot, watchful: bool = False) -> None:
        self._node, self._wiring = node, wiring_of(robot)
        self.topic = protocol.topic(robot.name, protocol.CMD_VEL) if node.settings.simulated else self._wiring.cmd_vel
        kind = "Twist" if node.settings.simulated else self._wiring.cmd_vel_type
        # A guess comes first, because a discovery server tells a node only of the topics that it already uses.
        self._publisher: Any = node.create_publisher(KINDS.get(kind, Twist), self.topic, protocol.RELIABLE)
        self._follows, self._watchful, self._has_base = kind == "auto", watchful, False
        self.foreign = ForeignCommands(node, self.topic, lambda: self.send(STOP))
        if not node.settings.simulated:
            node.create_timer(0.25, self._follow_base)

    @property
    def connected(self) -> bool:
        """Whether a real base receives the commands."""
        return self._has_base

    def send(self, command: Command) -> None:
        """Publish one command."""
        message = twist = self._publisher.msg_type()
        if isinstance(message, TwistStamped):
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._wiring.base_frame
            twist = message.twist
        twist.linear.x, twist.angular.z = map(float, command)
        sign(twist)
        self._publisher.publish(message)

    def flush(self) -> None:
        """Wait, briefly, until the base has the last command."""
        self._publisher.wait_for_all_acked(Duration(seconds=0.5))

    def _follow_base(self) -> None:
        node, kind = self._node, self._publisher.msg_type.__name__
        kinds = {kind_of(each) for each in bases(node, self.topic)} & KINDS.keys()
        if self._follows and kinds and kind not in kinds:
            kind = min(kinds)
            self.foreign.listen(None)  # One process cannot use a topic with two types.
            node.destroy_publisher(self._publisher)
            self._publisher = node.create_publisher(KINDS[kind], self.topic, protocol.RELIABLE)
        if self._watchful:
            self.foreign.listen(KINDS[kind])
        # Onlookers count as matched too, so one match does not show that the base is among them.
        listeners = [each for each in node.get_subscriptions_info_by_topic(self.topic) if kind_of(each) == kind]
        onlookers = len(listeners) - sum(kind_of(each) == kind for each in bases(node, self.topic))
        self._has_base = kind in kinds and self._publisher.get_subscription_count() > onlookers
