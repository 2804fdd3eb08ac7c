"""The ROS graph's names and qualities of service, and how `caql_ros.messages` travel on it."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Pose as RosPose
from geometry_msgs.msg import PoseArray
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import LaserScan
from std_msgs.msg import String

from caql_ros.motion.unicycle import Pose

VERSION = 2
FRAME = "map"

RUN = "/team/run"
EVENTS = "/team/events"
POSES = "/team/poses"
ARM = "/team/arm"
SCENE = "/team/scene"
MARKERS = "/team/markers"
HUB = "/team/pose_hub"
STANDS_AT = "stands_at."  # With a robot's name, the hub's parameter for where that robot has been put: "X Y" or GONE.
GONE = "gone"
# Under each robot's name: see `topic`.
REPORT = "report"
STATUS = "guard"
RAW = "cmd_vel_raw"  # TwistStamped, stamped with the time of the `Status` that it answers.
CMD_VEL = "cmd_vel"
ODOM = "odom"
DROP = "drop"
SCAN = "scan"
BATTERY = "battery_state"
POLICY = "policy"  # The file that an agent loaded, as bytes.
MEMORY = "memory"  # What its Pilot has learned, as the bytes of an `.npz`.
BLOCKED = "blocked"  # The points at which it has learned of an obstacle.
ON_MARK = "on_mark"  # SetBool: true if the robot stands on its mark, false if it has not been moved.

# LATEST hears any publisher, and never delivers a backlog after a cut. RELIABLE reaches any subscriber.
LATEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
RELIABLE = QoSProfile(depth=1)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
EVERY = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)  # For those who must miss none.

Message = TypeVar("Message")


def topic(robot: str, name: str) -> str:
    """The full name of one robot's topic or service."""
    return f"/{robot}/{name}"


def sender(node: Node, name: str, qos: QoSProfile = RELIABLE) -> Callable[[Any], None]:
    """A function that publishes one of `caql_ros.messages` on the topic `name`."""
    publisher = node.create_publisher(String, name, qos)
    return lambda message: publisher.publish(String(data=json.dumps({"version": VERSION, **vars(message)})))


def listen(
    node: Node, name: str, kind: type[Message], callback: Callable[[Message], None], qos: QoSProfile = LATEST
) -> None:
    """Call `callback` with each message of this `kind` on the topic `name`, and log anything else."""

    def receive(text: String) -> None:
        try:
            fields = json.loads(text.data)
            if fields.pop("version") != VERSION:
                raise ValueError("another version")
            message = kind(**fields)
        except (ValueError, TypeError, KeyError, AttributeError):
            node.get_logger().warning(
                f"Ignoring a message on {name}, not in format {VERSION}. Run one version of caql_ros everywhere.",
                throttle_duration_sec=10,
            )
        else:
            callback(message)

    node.create_subscription(String, name, receive, qos)


def seconds(time: Time) -> float:
    """A ROS time as a number."""
    return time.sec + time.nanosec * 1e-9


def stamp(time: float) -> Time:
    """A number of seconds as a ROS time."""
    sec, nanosec = divmod(round(time * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def planar(pose: RosPose) -> Pose:
    """The x, y and heading of a ROS pose."""
    q = pose.orientation
    heading = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z)
    return pose.position.x, pose.position.y, heading


def planar_rows(team: PoseArray) -> np.ndarray:
    """The shared poses, (N, 3)."""
    return np.array([planar(pose) for pose in team.poses])


def beams(scan: LaserScan) -> tuple[np.ndarray, np.ndarray]:
    """A scan's angles and ranges. Lidars mark a missing echo with 0, infinity or NaN, and here it is NaN."""
    ranges = np.asarray(scan.ranges, float)
    ranges[~((ranges > 0) & (ranges >= scan.range_min) & (ranges < scan.range_max))] = np.nan
    return scan.angle_min + scan.angle_increment * np.arange(len(ranges)), ranges


def place(target: RosPose, pose: Pose) -> None:
    """Write an x, y and heading into a ROS pose."""
    target.position.x, target.position.y = float(pose[0]), float(pose[1])
    target.orientation.z, target.orientation.w = math.sin(pose[2] / 2), math.cos(pose[2] / 2)
