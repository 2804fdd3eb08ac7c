"""Whether a robot could still stop short of the walls and its teammates.

Planning keeps each robot's whole margin free. The guard lets tracking error use up part of it.
"""

from __future__ import annotations

import math

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.world.clearance import swept_gap
from caql_ros.world.models import RobotModel
from caql_ros.world.scenario import Scenario

REACTION = 0.15  # s from a pose to the wheels obeying the stop that it calls for.
KEPT = 0.4  # The share of the margin that a robot may not drive into,
NEVER = 0.2  # and the share that it may not even graze.
GRAZE = 0.15  # The sine of the steepest angle that counts as passing by.


def braking_distance(speed: float, model: RobotModel) -> float:
    """How far the robot goes on after a pose that calls for a stop."""
    return speed * REACTION + speed**2 / (2 * model.max_accel)


def in_the_way(scenario: Scenario, index: int, pose: Pose, distance: float, others: np.ndarray) -> str:
    """What robot `index` would come too near by going `distance` further: "wall", a teammate's name, or "".

    `others` (N, 2, 2) holds where each robot is and where it may be before it can stop, or NaN.
    """
    robot = scenario.robots[index]
    path = np.array(pose[:2]) + np.outer([0, distance / 2, distance], [math.cos(pose[2]), math.sin(pose[2])])
    now, *then = scenario.floor.distance(path) - robot.model.radius
    if _too_near(now, min(then), distance, robot.margin):
        return "wall"
    reach = distance + robot.clearance + scenario.clearances
    for k in np.flatnonzero(np.linalg.norm(others - path[0], axis=-1).min(axis=-1) < reach):
        if k != index:
            other = scenario.robots[k]
            mine, theirs = scenario.floor.to_floor([path[[0, -1]], others[k]])
            now, then = swept_gap(mine[0], mine, *theirs) - robot.model.radius - other.model.radius
            if _too_near(now, then, distance, robot.margin + other.margin):
                return other.name
    return ""


def _too_near(now: float, then: float, distance: float, margin: float) -> bool:
    """Whether a gap shrinks too far over `distance`. One that does not shrink never does, so a robot can leave."""
    return (then < KEPT * margin and now - then > GRAZE * distance) or (then < NEVER * margin and then < now - 1e-9)
