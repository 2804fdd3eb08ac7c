"""The topics that cross between Gazebo and ROS, and `ros_gz_bridge`'s configuration for them."""

from __future__ import annotations

import re

from caql_ros.world.scenario import Scenario

_LONGEST_NAME = 100  # Characters. ROS allows 247 in a whole name.

# Under each robot's name, in a rehearsal. The rehearsal's node stands between these and the robot's own topics.
RAW_SCAN = "raw_scan"  # From Gazebo's lidar, before beams are lost.
WHEEL_CMD = "wheel_cmd"  # To Gazebo's drive, after slow floor.


def world_name(scenario: Scenario) -> str:
    """The scenario's name, as a word that both Gazebo and ROS allow in a service's name."""
    word = re.sub(r"[^A-Za-z0-9]+", "_", scenario.name)[:_LONGEST_NAME].strip("_") or "floor"
    return f"floor_{word}" if word[0].isdigit() or word == "world" else word  # SDF reserves `world`.


def gazebo_topic(robot: str, name: str) -> str:
    """Gazebo's name for one robot's topic."""
    return f"/model/{robot}/{name}"


def control_service(scenario: Scenario) -> str:
    """The service that pauses and steps the scenario's world."""
    return f"/world/{world_name(scenario)}/control"


def pose_service(scenario: Scenario) -> str:
    """The service that moves a model of the scenario's world."""
    return f"/world/{world_name(scenario)}/set_pose"


def drive_topic(scenario: Scenario) -> str:
    """The ROS topic, under each robot's name, whose commands Gazebo obeys."""
    return WHEEL_CMD if scenario.rehearsal.slow_floor else "cmd_vel"


def bridge_configuration(scenario: Scenario) -> list[dict[str, str]]:
    """The content of `parameter_bridge`'s `config_file`."""
    crossing = [
        (drive_topic(scenario), "cmd_vel", "geometry_msgs/msg/Twist", "gz.msgs.Twist", "ROS_TO_GZ"),
        ("odom", "odom", "nav_msgs/msg/Odometry", "gz.msgs.Odometry", "GZ_TO_ROS"),
    ]
    if scenario.rehearsal.lidar:
        crossing.append((RAW_SCAN, RAW_SCAN, "sensor_msgs/msg/LaserScan", "gz.msgs.LaserScan", "GZ_TO_ROS"))
    return [
        {
            "ros_topic_name": f"/{robot}/{ros_name}",
            "gz_topic_name": gazebo_topic(robot, gazebo_name),
            "ros_type_name": ros_type,
            "gz_type_name": gazebo_type,
            "direction": direction,
        }
        for robot in scenario.names
        for ros_name, gazebo_name, ros_type, gazebo_type, direction in crossing
    ]
