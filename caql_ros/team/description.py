"""What a scenario asks of its floor and its robots, once every default is filled in."""

from __future__ import annotations

import math
from typing import Any

from caql_ros.learning.point_plan import point_partition
from caql_ros.values.gaps import tight_gaps
from caql_ros.values.lanes import lanes_of
from caql_ros.world.scenario import Robot, Scenario


def describe(scenario: Scenario) -> dict[str, Any]:
    """The facts that `caql check --json` prints. `cells` counts the places on the lanes of the smallest robot."""
    if scenario.is_points:
        cells = point_partition(scenario, scenario.goals).size
    else:
        cells = len(lanes_of(scenario.floor, float(scenario.clearances.min()), scenario.moves).places)
    return {
        "name": scenario.name,
        "hash": scenario.digest,
        "cells": cells,
        "free_area": scenario.free_area,
        "turn": math.degrees(scenario.floor.yaw),
        "goal_tolerance": scenario.goal_tolerance,
        "motion": {robot.name: _motion(scenario, robot) for robot in scenario.robots},
        "too_tight": [] if scenario.is_points else _too_tight(scenario),
    }


def _too_tight(scenario: Scenario) -> list[dict[str, Any]]:
    found = []
    for clearance in sorted(set(scenario.clearances.tolist())):
        robots = [robot for robot in scenario.robots if robot.clearance == clearance]
        needs = {"width_to_drive": 2 * clearance, "robots": [robot.name for robot in robots]}
        found += [gap._asdict() | needs for gap in tight_gaps(scenario, scenario.index(robots[0].name))]
    return found


def _motion(scenario: Scenario, robot: Robot) -> dict[str, Any]:
    others = [other for other in scenario.robots if other is not robot]
    apart = {other.name: robot.clearance + other.clearance or scenario.rewards.crash_distance for other in others}
    return {
        "model": robot.model.name,
        "step": list(robot.step),
        "directions": scenario.floor.directions[:4].tolist(),
        "radius": robot.model.radius,
        "margin": robot.margin,
        "wall_clearance": robot.clearance,
        "robot_clearance": apart,
        "width_to_drive": 2 * robot.clearance,
        "width_to_pass": max((robot.clearance + apart[o.name] + o.clearance for o in others), default=None),
    }
