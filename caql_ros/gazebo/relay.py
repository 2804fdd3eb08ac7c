"""The node that stands in for `ros_gz_bridge` where that is not installed, on Gazebo's Python transport."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry

from caql_ros.gazebo.bindings import bindings
from caql_ros.gazebo.pacing import pace
from caql_ros.gazebo.sdf import world_name
from caql_ros.gazebo.topics import control_service, gazebo_topic
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.settings import Settings

CONTROL_TIMEOUT_MS = 500


class Relay(RunNode):
    """Carries each robot's `cmd_vel` into Gazebo and its `odom` out, and paces Gazebo."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("gazebo_relay", settings)
        transport, messages = bindings()  # type: ignore[misc]
        self._gazebo = import_module(transport).Node()
        self._twist = import_module(f"{messages}.twist_pb2").Twist
        self._request = import_module(f"{messages}.world_control_pb2").WorldControl
        self._reply = import_module(f"{messages}.boolean_pb2").Boolean
        self._service = control_service(world_name(self.scenario))
        odometry = import_module(f"{messages}.odometry_pb2").Odometry
        for name in self.scenario.names:
            drive = self._gazebo.advertise(gazebo_topic(name, protocol.CMD_VEL), self._twist)
            self.create_subscription(
                Twist, protocol.topic(name, protocol.CMD_VEL), partial(self._command, drive), protocol.RELIABLE
            )
            publisher = self.create_publisher(Odometry, protocol.topic(name, protocol.ODOM), 10)
            odom = Odometry(child_frame_id=f"{name}/base_link")
            odom.header.frame_id = protocol.FRAME
            self._gazebo.subscribe(odometry, gazebo_topic(name, protocol.ODOM), partial(_forward, publisher, odom))
        pace(self, self._control)

    def close(self) -> None:
        """Gazebo's thread must not publish on a node that is gone."""
        for name in self._gazebo.subscribed_topics():
            self._gazebo.unsubscribe(name)

    def _command(self, drive: Any, twist: Twist) -> None:
        drive.publish(self._twist(linear={"x": twist.linear.x}, angular={"z": twist.angular.z}))

    def _control(self, pause: bool, until: float) -> bool:
        time = protocol.stamp(until)
        request = self._request(pause=pause, run_to_sim_time={"sec": time.sec, "nsec": time.nanosec})
        return self._gazebo.request(self._service, request, self._request, self._reply, CONTROL_TIMEOUT_MS)[0]


def _forward(publisher: Any, odom: Odometry, source: Any) -> None:
    odom.header.stamp.sec, odom.header.stamp.nanosec = source.header.stamp.sec, source.header.stamp.nsec
    position, turn, pose = source.pose.position, source.pose.orientation, odom.pose.pose
    pose.position.x, pose.position.y = position.x, position.y
    pose.orientation.x, pose.orientation.y, pose.orientation.z, pose.orientation.w = turn.x, turn.y, turn.z, turn.w
    odom.twist.twist.linear.x, odom.twist.twist.angular.z = source.twist.linear.x, source.twist.angular.z
    publisher.publish(odom)


if __name__ == "__main__":
    run_node(Relay)
