"""Robot models: size and limits."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

from caql_ros.files import CONFIG, read_yaml


@dataclass(frozen=True)
class RobotModel:
    """A differential-drive base, in metres, kilograms, radians and seconds. `radius` is swept by turning in place."""

    name: str
    radius: float
    length: float
    width: float
    height: float
    mass: float
    body_x: float
    wheel_separation: float
    wheel_radius: float
    casters: tuple[tuple[float, float], ...]
    max_speed: float
    max_turn_rate: float
    max_accel: float
    max_turn_accel: float


@cache
def builtin_models() -> dict[str, dict[str, Any]]:
    """The shipped models' settings, by name."""
    return read_yaml(CONFIG / "models.yaml")


def make_model(name: str, settings: dict[str, Any]) -> RobotModel:
    """A model from its radius and limits. A body that is not described is a box that fits the radius."""
    radius = settings["radius"]
    body = {
        "length": 1.4 * radius,
        "width": 1.4 * radius,
        "height": 0.2,
        "mass": 2.0,
        "body_x": 0.0,
        "wheel_separation": 1.3 * radius,
        "wheel_radius": 0.25 * radius,
        "casters": [[-0.6 * radius, 0.0], [0.6 * radius, 0.0]],
        "max_accel": 1.0,
        "max_turn_accel": 6.0,
        **settings,
        "name": name,
    }
    return RobotModel(**{**body, "casters": tuple((x, y) for x, y in body["casters"])})
