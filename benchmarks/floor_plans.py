"""Floors to measure on: named maps, and random rooms joined by doors of one or two lanes, with furniture."""

from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np

from caql_ros.files import read_yaml
from caql_ros.world.floor_plan import box_floor
from caql_ros.world.scenario import Scenario
from caql_ros.world.scenario_file import load_scenario, parse_scenario
from caql_ros.world.starter import spread, starter_scenario

CELL = 0.6  # Metres for each character of a grid map.
_WALL = 0.1


def map_scenario(map_file: Path, robots: int, folder: Path) -> Path:
    """Write into `folder` the scenario that `caql init` makes for a Nav2 or MovingAI map."""
    file, cell = folder / f"{map_file.stem}.yaml", CELL if map_file.suffix == ".map" else None
    file.write_text(starter_scenario(map_file, robots, cell=cell, folder=folder), encoding="utf-8")
    return file


def named_floor(name: str, robots: int) -> Scenario:
    """A scenario by its name or file, or else so many robots on a map."""
    file = Path(name)
    if not file.is_file() or (file.suffix != ".map" and "robots" in read_yaml(file)):
        return load_scenario(name)
    with tempfile.TemporaryDirectory() as folder:
        return load_scenario(map_scenario(file, robots, Path(folder)))


def floor_plan(seed: int, robots: int | None = None, size: float | None = None) -> Scenario:
    """A scenario of 2 to 6 Burgers on a floor 4 to 10 m a side, unless these are given."""
    rng = np.random.default_rng(seed)
    extent = np.full(2, size) if size else rng.uniform(4, 10, 2).round(1)
    obstacles = np.round(rooms(np.zeros(2), extent, rng), 2).reshape(-1, 4)
    count = robots or int(rng.integers(2, 7))
    places = rng.permutation(spread(box_floor(extent.tolist(), obstacles)[0], 0.174, 4 * count, rng)).tolist()
    team = [{"name": f"r{k}", "model": "burger", "start": places[k], "goal": places[-1 - k]} for k in range(count)]
    return parse_scenario({"world": {"size": extent.tolist(), "obstacles": obstacles.tolist()}, "robots": team})


def rooms(low: np.ndarray, high: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """The boxes of the walls and furniture between two corners."""
    span = high - low
    if span.max() < rng.uniform(3, 5):
        corners = rng.uniform(low + 0.7, np.maximum(high - 1.3, low + 0.7), (rng.integers(0, 3), 2))
        return [np.r_[corner, corner + rng.uniform(0.2, 0.6, 2)] for corner in corners if span.min() > 2]
    across, along = np.eye(2)[span.argmax()], np.eye(2)[1 - span.argmax()]
    wall = low + across * rng.uniform(1.3, span.max() - 1.3)
    width = rng.uniform(0.5, 1.1)
    door = wall + along * rng.uniform(0.05, span.min() - width - 0.05)
    end = wall + along * span + across * _WALL
    pieces = [np.r_[wall, door + across * _WALL], np.r_[door + along * width, end]]
    return [*pieces, *rooms(low, end - across * _WALL, rng), *rooms(wall + across * _WALL, high, rng)]
