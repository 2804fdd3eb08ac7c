"""How a differential-drive robot moves in the plane."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from caql_ros.world.models import RobotModel

TICK = 0.05
"""Seconds of the run's clock between two commands to a base."""
Pose = Sequence[float]
"""x, y and heading, in the map's frame."""
Command = tuple[float, float]
"""m/s forward, and rad/s to the left."""
STOP: Command = (0.0, 0.0)


def wrap(angle: float) -> float:
    """The same direction, from -π to π."""
    return math.remainder(angle, math.tau)


def clamp(value: float, limit: float) -> float:
    """`value`, brought within ±`limit`."""
    return max(-limit, min(limit, value))


def advance(pose: Pose, velocity: Command, seconds: float) -> Pose:
    """Where a robot is after following the arc of a steady `velocity`."""
    x, y, heading = pose
    half_turn = velocity[1] * seconds / 2
    chord = velocity[0] * seconds * (math.sin(half_turn) / half_turn if half_turn else 1.0)
    bearing = heading + half_turn
    return x + chord * math.cos(bearing), y + chord * math.sin(bearing), wrap(bearing + half_turn)


def accelerate(velocity: Command, wanted: Command, model: RobotModel, seconds: float) -> Command:
    """The velocity nearest to `wanted` that the robot can reach in this time, within its limits."""
    speed, turn = velocity
    return (
        speed + clamp(clamp(wanted[0], model.max_speed) - speed, model.max_accel * seconds),
        turn + clamp(clamp(wanted[1], model.max_turn_rate) - turn, model.max_turn_accel * seconds),
    )


def relative(pose: Pose, origin: Pose) -> Pose:
    """`pose` as seen from `origin`: metres ahead, metres to the left, and the turn between them."""
    dx, dy = pose[0] - origin[0], pose[1] - origin[1]
    cos, sin = math.cos(origin[2]), math.sin(origin[2])
    return dx * cos + dy * sin, dy * cos - dx * sin, wrap(pose[2] - origin[2])
