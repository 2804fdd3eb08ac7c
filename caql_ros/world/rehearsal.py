"""A scenario's `rehearsal`: what a simulation puts on the floor that the map lacks, and the sensors that it models.

Only simulators read it. Boxes are (x_min, y_min, x_max, y_max) in the map frame.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from caql_ros.world.floor import Box


@dataclass(frozen=True)
class Door:
    """A box that comes and goes."""

    box: Box
    shut: float | tuple[tuple[float, float], ...]
    """The share of the time, or the spans (from, until) in seconds."""
    every: float | None = None
    """Seconds after which the spans repeat, or after which chance decides again."""


@dataclass(frozen=True)
class Person:
    """Someone who walks along `path` and back, or who wanders from its only point."""

    path: tuple[tuple[float, float], ...]
    speed: float = 0.8  # m/s: a stroll indoors.
    pause: float = 2.0  # Seconds of standing at each point.
    radius: float = 0.18  # m: both legs, at a lidar's height.


@dataclass(frozen=True)
class SlowFloor:
    """Floor on which a base makes only `factor` of its speed."""

    box: Box
    factor: float = 0.5


@dataclass(frozen=True)
class LidarModel:
    """The defaults are close to a TurtleBot3's lidar."""

    beams: int = 360
    rate: float = 5.0  # Scans a second.
    noise: float = 0.01  # m: the standard deviation of a range.
    dropout: float = 0.0  # The share of beams that bring no echo.


@dataclass(frozen=True)
class OdometryModel:
    """The sizes of the steady errors. Each robot draws their signs."""

    distance_error: float = 0.03  # A share of the distance driven.
    turn_error: float = 0.03  # A share of the angle turned.
    veer: float = 1.0  # Degrees a metre, as from wheels of unequal size.


@dataclass(frozen=True)
class Rehearsal:
    """With the defaults, the floor is as the map says and poses are measured from outside."""

    boxes: tuple[Box, ...] = ()
    doors: tuple[Door, ...] = ()
    people: tuple[Person, ...] = ()
    slow_floor: tuple[SlowFloor, ...] = ()
    lidar: LidarModel | None = None
    odometry: OdometryModel | None = None

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Rehearsal:
        """From a scenario file's valid keys, or from `dataclasses.asdict`."""
        lists = {"doors": Door, "people": Person, "slow_floor": SlowFloor}
        parts: dict[str, Any] = {
            key: tuple(kind(**{name: _frozen(value) for name, value in entry.items()}) for entry in data.get(key) or ())
            for key, kind in lists.items()
        }
        parts["boxes"] = _frozen(data.get("boxes") or ())
        parts["odometry"] = _sensor(OdometryModel, data.get("odometry"))
        # Only a scan shows what the map lacks, or corrects odometry, so either turns the lidar on.
        needs_lidar = any(parts[key] for key in ("boxes", "doors", "people", "odometry"))
        return cls(**parts, lidar=_sensor(LidarModel, data.get("lidar", needs_lidar)))


def _sensor(kind: type, keys: Mapping[str, Any] | bool | None) -> Any:
    if isinstance(keys, Mapping):
        return kind(**keys)
    return kind() if keys else None


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
