"""The node that stands in for `ros_gz_bridge` where that is not installed, on Gazebo's Python transport."""

from __future__ import annotations

import os
import threading
from array import array
from functools import partial
from typing import Any

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan

from caql_ros.gazebo import bindings
from caql_ros.gazebo.topics import RAW_SCAN, drive_topic, gazebo_topic
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode, run_nodes


class Relay(RunNode):
    """Carries each robot's `cmd_vel` into Gazebo, and its `odom` and scan out on Gazebo's own thread."""

    def __init__(self, **options: Any) -> None:
        super().__init__("gazebo_relay", **options)
        self._gazebo = bindings.node()
        self._twist, odometry = bindings.message("twist", "Twist"), bindings.message("odometry", "Odometry")
        self._forwarding = threading.Lock()
        for name in self.scenario.names:
            drive = self._gazebo.advertise(gazebo_topic(name, protocol.CMD_VEL), self._twist)
            commands = protocol.topic(name, drive_topic(self.scenario))
            self.create_subscription(Twist, commands, partial(self._command, drive), protocol.RELIABLE)
            publisher = self.create_publisher(Odometry, protocol.topic(name, protocol.ODOM), 10)
            odom = Odometry(child_frame_id=f"{name}/base_link")
            odom.header.frame_id = protocol.FRAME
            self._gazebo.subscribe(odometry, gazebo_topic(name, protocol.ODOM), partial(self._forward, publisher, odom))
            if self.scenario.rehearsal.lidar:
                scans = self.create_publisher(LaserScan, protocol.topic(name, RAW_SCAN), protocol.RELIABLE)
                kind = bindings.message("laserscan", "LaserScan")
                self._gazebo.subscribe(kind, gazebo_topic(name, RAW_SCAN), partial(self._forward_scan, scans))

    def close(self) -> None:
        """Gazebo's thread must not publish on a node that is gone."""
        with self._forwarding:
            self.finished = True

    def _command(self, drive: Any, twist: Twist) -> None:
        drive.publish(self._twist(linear={"x": twist.linear.x}, angular={"z": twist.angular.z}))

    def _forward(self, publisher: Any, odom: Odometry, source: Any) -> None:
        position, turn, pose = source.pose.position, source.pose.orientation, odom.pose.pose
        pose.position.x, pose.position.y = position.x, position.y
        pose.orientation.x, pose.orientation.y, pose.orientation.z, pose.orientation.w = turn.x, turn.y, turn.z, turn.w
        odom.twist.twist.linear.x, odom.twist.twist.angular.z = source.twist.linear.x, source.twist.angular.z
        self._publish(publisher, odom, source.header.stamp)

    def _forward_scan(self, publisher: Any, source: Any) -> None:
        scan = LaserScan(angle_min=source.angle_min, angle_max=source.angle_max, angle_increment=source.angle_step)
        scan.range_min, scan.range_max, scan.ranges = source.range_min, source.range_max, array("f", source.ranges)
        self._publish(publisher, scan, source.header.stamp)

    def _publish(self, publisher: Any, message: Any, stamp: Any) -> None:
        message.header.stamp.sec, message.header.stamp.nanosec = stamp.sec, stamp.nsec
        with self._forwarding:
            if not self.finished:
                publisher.publish(message)


def main() -> None:
    """Relay for the Gazebo of a plan."""
    run_nodes(Relay)
    os._exit(0)  # Gazebo's thread may still call back, which aborts an interpreter that is shutting down.
