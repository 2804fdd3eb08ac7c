"""A real robot's sensor topics, fed into its `Sensing`."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import BatteryState, LaserScan
from std_srvs.srv import Empty

from caql_ros.motion.unicycle import Pose
from caql_ros.ros import protocol
from caql_ros.sensing.pose_sources import Amcl, MotionCapture
from caql_ros.sensing.sensing import Sensing
from caql_ros.sensing.wiring import check_wiring, wiring_of
from caql_ros.world.scenario import Scenario

SEED_DEVIATION = 0.05  # m and rad: how well a robot knows where it stopped.


@dataclass
class Feed:
    """One subscription. `key` is the topic's key under the robot's `ros:`."""

    key: str
    topic: str
    kind: Any
    qos: QoSProfile
    arrivals: deque[float] = field(default_factory=lambda: deque(maxlen=20))

    def rate(self, now: float) -> float:
        """Messages a second, lately. It falls as soon as they stop."""
        return (len(self.arrivals) - 1) / (now - self.arrivals[0]) if len(self.arrivals) > 1 else 0.0


class Sensors:
    """Subscribes to what the robot's wiring names."""

    def __init__(
        self, node: Node, scenario: Scenario, index: int, localization: str | None, memory: Path | None = None
    ) -> None:
        check_wiring(scenario)
        self.node, self.floor, self.robot = node, scenario.floor, scenario.robots[index]
        self.wiring = wiring_of(self.robot, localization)
        self.sensing = Sensing(scenario, index, self.wiring, memory)
        self.feeds: list[Feed] = []
        source = self.sensing.source
        if isinstance(source, MotionCapture):
            self._subscribe("mocap", PoseStamped, lambda now, body: _read_body(source, now, body))
        elif isinstance(source, Amcl):
            self._follow_amcl(source)
        else:
            self._subscribe("odom", Odometry, lambda now, odom: source.read(now, protocol.planar(odom.pose.pose)))
        self._subscribe("scan", LaserScan, self._read_scan)
        self._subscribe("battery", BatteryState, self._read_battery)

    def _subscribe(
        self, key: str, kind: Any, read: Callable[[float, Any], None], qos: QoSProfile = protocol.LATEST
    ) -> None:
        feed = Feed(key, getattr(self.wiring, key), kind, qos)

        def receive(message: Any) -> None:
            feed.arrivals.append(time.monotonic())
            read(feed.arrivals[-1], message)

        if feed.topic:
            self.feeds.append(feed)
            self.node.create_subscription(kind, feed.topic, receive, qos)

    def _follow_amcl(self, source: Amcl) -> None:
        updates: deque[PoseWithCovarianceStamped] = deque(maxlen=1)

        def read_odometry(now: float, odom: Odometry) -> None:
            source.read_stamped(now, protocol.seconds(odom.header.stamp), protocol.planar(odom.pose.pose))
            if updates and source.tracker.ready:
                update = updates.pop()
                source.update(protocol.seconds(update.header.stamp), protocol.planar(update.pose.pose))

        def ask() -> None:
            if source.seed:
                seeds.publish(_initial_pose(self.node, source.seed))
            if source.wants_update and client.service_is_ready():
                client.remove_pending_request(client.call_async(Empty.Request()))  # The answer comes on the topic.

        self._subscribe("odom", Odometry, read_odometry)
        # AMCL is silent while the robot rests, so its last pose must be asked for.
        self._subscribe(
            "amcl_pose", PoseWithCovarianceStamped, lambda _, update: updates.append(update), protocol.LATCHED
        )
        service = protocol.topic(self.robot.name, "request_nomotion_update")
        client: Any = self.node.create_client(Empty, service)
        seeds = self.node.create_publisher(PoseWithCovarianceStamped, protocol.topic(self.robot.name, "initialpose"), 1)
        self.node.create_timer(1.0, ask)

    def _read_battery(self, now: float, state: BatteryState) -> None:
        self.sensing.read_battery(now, state.percentage, state.voltage)

    def _read_scan(self, now: float, scan: LaserScan) -> None:
        angles, ranges = protocol.beams(scan)
        if len(ranges) and np.isfinite(angles).all():
            self.sensing.read_scan(now, angles, ranges)


def _initial_pose(node: Node, pose: Pose) -> PoseWithCovarianceStamped:
    message = PoseWithCovarianceStamped()
    message.header.stamp, message.header.frame_id = node.get_clock().now().to_msg(), protocol.FRAME
    protocol.place(message.pose.pose, pose)
    message.pose.covariance[[0, 7, 35]] = SEED_DEVIATION**2  # x, y and heading, on the diagonal of 6 by 6.
    return message


def _read_body(source: MotionCapture, now: float, body: PoseStamped) -> None:
    p, q = body.pose.position, body.pose.orientation
    source.read_body(now, (p.x, p.y, p.z), (q.x, q.y, q.z, q.w))
