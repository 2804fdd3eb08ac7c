"""Who listens on a base's `cmd_vel`, and whether anything but its guard and standby commands it."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

KINDS = {"Twist": Twist, "TwistStamped": TwistStamped}
# These take whatever type is sent, and are no base.
ONLOOKERS = ("_ros2cli", "rosbag2_recorder", "rqt_", "rviz", "foxglove_bridge", "guard", "caql_doctor")
QUIET = 1.5  # Seconds without a foreign command, after which it has ended. `ros2 topic pub` repeats once a second.


def bases(node: Node, topic: str) -> list[Any]:
    """The subscriptions to `topic` that may be a base's."""
    return [each for each in node.get_subscriptions_info_by_topic(topic) if not each.node_name.startswith(ONLOOKERS)]


def kind_of(endpoint: Any) -> str:
    """The name of a publisher's or a subscription's message type."""
    return endpoint.topic_type.rpartition("/")[2]


def sign(twist: Twist) -> None:
    """Mark a command as ours, since rclpy does not say who sent a message. To a base, -0.0 is a plain zero."""
    twist.angular.x = twist.angular.y = -0.0


def is_signed(twist: Twist) -> bool:
    """Whether `sign` has marked this command."""
    return all(value == 0 and math.copysign(1, value) < 0 for value in (twist.angular.x, twist.angular.y))


class ForeignCommands:
    """Listens on `topic` for commands that are not ours, and calls `overrule` for each that would move the base.

    A node that only advertises the topic, as a TurtleBot 4's idle joystick node does, commands nothing.
    """

    def __init__(self, node: Node, topic: str, overrule: Callable[[], None] = lambda: None) -> None:
        self._node, self._topic, self._overrule = node, topic, overrule
        self._subscription: Any = None
        self._heard = -math.inf
        self._senders = ""

    def listen(self, kind: Any) -> None:
        """Listen for this message type from now on, or for None, to nothing."""
        if self._subscription and self._subscription.msg_type is not kind:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None
        if kind and not self._subscription:
            self._subscription = self._node.create_subscription(kind, self._topic, self._hear, qos_profile_sensor_data)

    def trouble(self, now: float) -> str:
        """Names the sender, if there has lately been a foreign command."""
        if now - self._heard > QUIET:
            return ""
        return f"{self._senders} sends commands on {self._topic}, past the guard. Stop it"

    def _hear(self, message: Any) -> None:
        twist = getattr(message, "twist", message)
        if is_signed(twist):
            return
        if twist.linear.x or twist.angular.z:
            self._overrule()
        names = {each.node_name for each in self._node.get_publishers_info_by_topic(self._topic)}
        self._heard = time.monotonic()
        self._senders = " or ".join(sorted(names - {"guard", "standby"})) or "another node"
