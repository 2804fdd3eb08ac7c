"""The topics that cross between Gazebo and ROS, and `ros_gz_bridge`'s configuration for them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from caql_ros.world.scenario import Scenario

_LONGEST_NAME = 100  # Characters. ROS allows 247 in a whole name.

# Under each robot's name: the ROS type, the Gazebo type and the direction.
_CROSSING = {
    "cmd_vel": ("geometry_msgs/msg/Twist", "gz.msgs.Twist", "ROS_TO_GZ"),
    "odom": ("nav_msgs/msg/Odometry", "gz.msgs.Odometry", "GZ_TO_ROS"),
}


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


def bridge_configuration(robots: Sequence[str]) -> list[dict[str, str]]:
    """The content of `parameter_bridge`'s `config_file`."""
    return [
        {
            "ros_topic_name": f"/{robot}/{name}",
            "gz_topic_name": gazebo_topic(robot, name),
            "ros_type_name": ros_type,
            "gz_type_name": gazebo_type,
            "direction": direction,
        }
        for robot in robots
        for name, (ros_type, gazebo_type, direction) in _CROSSING.items()
    ]
