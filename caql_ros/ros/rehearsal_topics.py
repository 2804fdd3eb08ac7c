"""What a rehearsal adds to the ROS graph, whichever simulator plays it."""

from __future__ import annotations

import math
from array import array

import numpy as np
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan

from caql_ros.messages import Scene
from caql_ros.motion.unicycle import Pose
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode
from caql_ros.sensing.wiring import WHEEL_ODOM
from caql_ros.simulation.lidar import RANGE
from caql_ros.simulation.props import Props

SCENE_PERIOD = 0.2  # Simulated seconds between two reports of the props.


class RehearsalTopics:
    """Publishes each robot's drifting odometry and scan, and the props with what has touched them."""

    def __init__(self, node: RunNode) -> None:
        self._names, rehearsal = node.scenario.names, node.scenario.rehearsal
        self._odometry, self._scans = (
            [node.create_publisher(kind, protocol.topic(name, topic), protocol.RELIABLE) for name in self._names if on]
            for kind, topic, on in (
                (Odometry, WHEEL_ODOM, rehearsal.odometry),
                (LaserScan, protocol.SCAN, rehearsal.lidar),
            )
        )
        self._tell = protocol.sender(node, protocol.SCENE, protocol.LATCHED)
        self._contacts: list[tuple[float, str, str]] = []
        self._told_at = -math.inf

    def odometry(self, index: int, now: float, pose: Pose) -> None:
        """Where robot `index` is on the map by its wheels alone."""
        message = Odometry(child_frame_id=f"{self._names[index]}/base_footprint")
        message.header.stamp, message.header.frame_id = protocol.stamp(now), protocol.FRAME
        protocol.place(message.pose.pose, pose)
        self._odometry[index].publish(message)

    def scan(self, index: int, now: float, ranges: np.ndarray, first_angle: float = 0.0) -> None:
        """Ranges from the centre of robot `index`, evenly spaced over a full turn."""
        step = math.tau / len(ranges)
        message = LaserScan(angle_min=first_angle, angle_max=first_angle + math.tau - step, angle_increment=step)
        message.header.stamp, message.header.frame_id = protocol.stamp(now), f"{self._names[index]}/base_footprint"
        message.range_max, message.ranges = RANGE, array("f", ranges)
        self._scans[index].publish(message)

    def props(self, now: float, props: Props, robots: np.ndarray) -> None:
        """Call it at every tick, with the robots' true places (N, 2)."""
        touches = [(now, self._names[robot], kind) for robot, kind in props.new_contacts(robots)]
        self._contacts += touches
        if props and (touches or now - self._told_at >= SCENE_PERIOD):
            self._told_at = now
            self._tell(
                Scene(now, props.boxes.tolist(), props.discs.tolist(), props.slow_floor.tolist(), self._contacts)
            )
