"""How one real robot is wired: its `ros:` key in the scenario, with the defaults of its model."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

from caql_ros.errors import InputError
from caql_ros.motion.unicycle import Pose
from caql_ros.world.rehearsal import Rehearsal
from caql_ros.world.scenario import Robot, Scenario

TURTLEBOT3 = ("burger", "waffle_pi")
WITH_LIDAR = (*TURTLEBOT3, "turtlebot4")
ODOMETRY_DRIFT = 0.01  # Metres of error for each metre driven. The default budget lets it use up the margin.
WHEEL_ODOM = "wheel_odom"  # A simulated robot's drifting odometry. Its `odom` is the truth.
TOPICS = ("cmd_vel", "odom", "mocap", "amcl_pose", "scan", "battery", "tf")


@dataclass(frozen=True)
class Wiring:
    """The keys of `config/schema/ros_robot.yaml`, resolved. Topics are absolute, and empty where turned off."""

    localization: str
    cmd_vel: str
    odom: str
    odometry_budget: float
    mocap: str
    mocap_origin: Pose
    amcl_pose: str
    scan: str
    scan_mount: Pose
    battery: str
    odom_frame: str
    base_frame: str
    tf: str
    scan_required: (
        bool  # Otherwise, as on a model of the user's own, a scan is used from the moment that one is published.
    )
    battery_in_percent: bool
    cmd_vel_type: str = "auto"
    mocap_up: str = "z"
    scan_sees_walls: bool = True
    battery_low: float = 0.15
    odometry_drift: float = ODOMETRY_DRIFT
    simulated: bool = False


def wiring_of(robot: Robot, localization: str | None = None) -> Wiring:
    """A robot's wiring. `localization`, from the command line, overrides the scenario's."""
    name, turtlebot3 = robot.name, robot.model.name in TURTLEBOT3
    mount = (-0.04, 0.0, 90.0) if robot.model.name == "turtlebot4" else (robot.model.body_x, 0.0, 0.0)
    keys: dict[str, Any] = {
        "localization": "mocap" if "mocap" in robot.ros else "odom",
        "cmd_vel": "cmd_vel",
        "odom": "odom",
        "odometry_budget": robot.margin / ODOMETRY_DRIFT,
        "mocap": f"/vrpn_mocap/{name}/pose",
        "mocap_origin": (0.0, 0.0, 0.0),
        "amcl_pose": "amcl_pose",
        "scan": "scan",
        "scan_mount": mount,
        "battery": "battery_state",
        # A TurtleBot3 prefixes its frames and shares /tf. Others keep plain frames, on a tf topic of their own.
        "odom_frame": f"{name}/odom" if turtlebot3 else "odom",
        "base_frame": f"{name}/base_footprint" if turtlebot3 else "base_link",
        "tf": "/tf" if turtlebot3 else "tf",
    }
    keys |= {key: value for key, value in robot.ros.items() if not (key in TOPICS and value is True)}
    keys["localization"] = localization or keys["localization"]
    for key in TOPICS:
        topic = keys[key] or ""
        keys[key] = f"/{name}/{topic}" if topic and not topic.startswith("/") else topic
    for key in ("mocap_origin", "scan_mount"):
        x, y, degrees = keys[key]
        keys[key] = x, y, math.radians(degrees)
    has_lidar = bool(robot.ros.get("scan", robot.model.name in WITH_LIDAR))
    return Wiring(**keys, scan_required=has_lidar, battery_in_percent=turtlebot3)


def simulated_wiring(robot: Robot, rehearsal: Rehearsal) -> Wiring:
    """The sensors that a rehearsal gives a robot. Of its `ros:` keys, only those that limit odometry count."""
    keys = {key: value for key, value in robot.ros.items() if key.startswith("odometry_")}
    keys |= {"odom": WHEEL_ODOM if rehearsal.odometry else "odom", "scan": bool(rehearsal.lidar)}
    keys |= {"scan_mount": (0.0, 0.0, 0.0), "battery": False}
    return replace(wiring_of(replace(robot, ros=keys), "odom" if rehearsal.odometry else "truth"), simulated=True)


def check_wiring(scenario: Scenario) -> None:
    """Raise an `InputError` if one topic has two uses, so that no robot drives by another's pose or commands."""
    uses: dict[str, str] = {}
    for robot in scenario.robots:
        wiring = wiring_of(robot)
        for key in TOPICS:
            topic, use = getattr(wiring, key), f"{robot.name}'s `{key}`"
            if topic and key != "tf" and uses.setdefault(topic, use) != use:
                raise InputError(f"{scenario.name}: {topic} is both {uses[topic]} and {use}. Give each its own topic.")
