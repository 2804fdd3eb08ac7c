"""Commands to a base, in the message type that it subscribes to."""

from __future__ import annotations

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node

from caql_ros.control.messages import Command
from caql_ros.control.wiring import wiring_of
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode
from caql_ros.world.scenario import Robot

KINDS = {"Twist": Twist, "TwistStamped": TwistStamped}
ONLOOKERS = ("_ros2cli", "rosbag2_recorder", "rqt_", "rviz", "foxglove_bridge")  # They take whatever type is sent.


def subscribed_kinds(node: Node, topic: str) -> set[str]:
    """The names of the message types in which bases listen on `topic`."""
    listeners = node.get_subscriptions_info_by_topic(topic)
    return {each.topic_type.rpartition("/")[2] for each in listeners if not each.node_name.startswith(ONLOOKERS)}


class Drive:
    """The publisher on a robot's `cmd_vel`. It follows a base that starts late, or restarts with the other type."""

    def __init__(self, node: RunNode, robot: Robot) -> None:
        self._node, self._wiring = node, wiring_of(robot)
        self.topic = protocol.topic(robot.name, protocol.CMD_VEL) if node.settings.simulated else self._wiring.cmd_vel
        kind = "Twist" if node.settings.simulated else self._wiring.cmd_vel_type
        # A guess comes first, because a discovery server tells a node only of the topics that it already uses.
        self._publisher: Any = node.create_publisher(KINDS.get(kind, Twist), self.topic, protocol.RELIABLE)
        if kind == "auto":
            node.create_timer(0.25, self._follow_base)

    @property
    def connected(self) -> bool:
        """Whether anything receives the commands."""
        return self._publisher.get_subscription_count() > 0

    def send(self, command: Command) -> None:
        """Publish one command."""
        message = twist = self._publisher.msg_type()
        if isinstance(message, TwistStamped):
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._wiring.base_frame
            twist = message.twist
        twist.linear.x, twist.angular.z = map(float, command)
        self._publisher.publish(message)

    def flush(self) -> None:
        """Wait, briefly, until the base has the last command."""
        self._publisher.wait_for_all_acked(Duration(seconds=0.5))

    def _follow_base(self) -> None:
        kinds = subscribed_kinds(self._node, self.topic) & KINDS.keys()
        if kinds and self._publisher.msg_type.__name__ not in kinds:
            self._node.destroy_publisher(self._publisher)
            self._publisher = self._node.create_publisher(KINDS[kinds.pop()], self.topic, protocol.RELIABLE)
