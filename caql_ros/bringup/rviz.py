"""RViz, set up for the scenario."""

from __future__ import annotations

from typing import Any

import yaml

from caql_ros.bringup.packages import program_of
from caql_ros.bringup.process import OnExit, Process
from caql_ros.errors import InputError
from caql_ros.files import CONFIG, read_yaml
from caql_ros.ros.settings import Settings
from caql_ros.world.scenario import Scenario

VIEW_PIXELS = 650


def processes(settings: Settings) -> list[Process]:
    """RViz, which the user may close without ending the run."""
    program = program_of("rviz2", "rviz2")
    if program is None:
        raise InputError("RViz is not installed. Install ros-$ROS_DISTRO-rviz2 and source ROS, or leave out `rviz`.")
    path = settings.folder / "team.rviz"
    path.write_text(yaml.safe_dump(configuration(settings.scenario)))
    return [Process("rviz", [program, "-d", str(path)], OnExit.IGNORE)]


def configuration(scenario: Scenario) -> dict[str, Any]:
    """The shipped configuration, looking at this floor, with a goal tool and a pose tool for each robot."""
    config = read_yaml(CONFIG / "rviz" / "team.rviz")
    manager, floor = config["Visualization Manager"], scenario.floor
    low, high = floor.bounds.reshape(2, 2)
    x, y = floor.to_map((low + high) / 2).tolist()
    manager["Views"]["Current"].update(X=x, Y=y, Angle=float(floor.yaw), Scale=float(VIEW_PIXELS / max(high - low)))
    manager["Tools"] += [
        {"Class": f"rviz_default_plugins/{tool}", "Topic": {"Value": f"/{name}/{topic}"}}
        for tool, topic in (("SetGoal", "goal_pose"), ("SetInitialPose", "initialpose"))
        for name in scenario.names
    ]
    return config
