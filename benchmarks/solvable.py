"""Random scenarios that are hard, and that can be solved by construction."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import minimum_spanning_tree

from benchmarks.floor_plans import rooms
from caql_ros.world.floor import Floor
from caql_ros.world.floor_plan import box_floor
from caql_ros.world.models import builtin_models
from caql_ros.world.scenario_file import MARGIN

PITCH = 0.05  # Metres between the points at which a robot may be put.
SLACK = 0.02  # Metres beyond a robot's clearance, so that the way between two such points is free too.
AREA_A_ROBOT = 1.2  # The least free m² for each robot.
DOOR = 1.15  # Metres. A point is in a door or a lane if it is midway between walls that are nearer than this.
MOVES_A_ROBOT = 12  # By which the starts are shuffled.


def solvable_scenario(seed: int, most_robots: int = 16) -> tuple[str, dict[str, Any]]:
    """The kind of floor, and the content of a scenario file."""
    rng = np.random.default_rng(seed)
    kind = ("rooms", "mazes")[seed % 2]
    size, boxes = _maze(rng) if kind == "mazes" else _rooms(rng)
    floor, area = box_floor(size.tolist(), boxes)
    count = int(rng.integers(2, max(2, min(most_robots, area // AREA_A_ROBOT)) + 1))
    models = rng.choice(["burger", "turtlebot4", "waffle_pi"] if rng.random() < 0.25 else ["burger"], count).tolist()
    team = _Team(floor, size, rng)
    for model in models:
        if not team.add(model):
            team.add("burger")
    goals = team.places.copy()
    for index in rng.integers(len(goals), size=MOVES_A_ROBOT * len(goals)):
        team.places[index] = rng.choice(team.reachable(index))
    for index, goal in enumerate(goals):
        if rng.random() < 0.2 and (team.reachable(index) == goal).any():
            team.places[index] = goal
    robots = [
        {"name": f"r{k}", "model": model, "start": _pair(start), "goal": _pair(goal), "heading": int(rng.integers(360))}
        for k, (model, start, goal) in enumerate(zip(team.models, team.places, goals, strict=True))
    ]
    return kind, {"world": {"size": size.tolist(), "obstacles": boxes.tolist()}, "robots": robots}


class _Team:
    """Robots on a raster of the floor. Points are complex numbers."""

    def __init__(self, floor: Floor, size: np.ndarray, rng: np.random.Generator) -> None:
        grid = np.stack(np.meshgrid(*(np.arange(0, side, PITCH) for side in size), indexing="ij"), -1)
        self._points, self._to_wall, self._rng = grid @ [1, 1j], floor.distance(grid), rng
        east, north, west, south = (floor.ray(grid, k * np.pi / 2, 2 * DOOR) for k in range(4))
        across = [(a + b < DOOR) & (abs(a - b) <= 2 * PITCH) for a, b in ((east, west), (north, south))]
        dead_ends = (across[0] & (np.minimum(north, south) < 0.4)) | (across[1] & (np.minimum(east, west) < 0.4))
        self._kinds = [across[0] | across[1], dead_ends, self._to_wall > 0]
        self.models: list[str] = []
        self.places: list[complex] = []

    def add(self, model: str) -> bool:
        """Put a robot in a door, in a dead end or anywhere, if there is room for it on the main stretch of floor."""
        regions = ndimage.label(self._to_wall >= _clearance(model) + SLACK)[0]
        free = (regions == 1 + np.bincount(regions.ravel(), minlength=2)[1:].argmax()) & self._free(model)
        wanted = free & self._kinds[self._rng.integers(3)]
        if free.any():
            self.places.append(self._rng.choice(self._points[wanted if wanted.any() else free]))
            self.models.append(model)
        return bool(free.any())

    def reachable(self, index: int) -> np.ndarray:
        """The points to which a robot can drive while the others stand still."""
        regions = ndimage.label(self._free(self.models[index], but=index))[0]
        return self._points[regions == regions[self._points == self.places[index]]]

    def _free(self, model: str, but: int | None = None) -> np.ndarray:
        free = self._to_wall >= _clearance(model) + SLACK
        for index, (other, place) in enumerate(zip(self.models, self.places, strict=True)):
            if index != but:
                free &= abs(self._points - place) >= _clearance(model) + _clearance(other) + SLACK
        return free


def _rooms(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    size = rng.uniform(4, 10, 2).round(1)
    return size, np.round(rooms(np.zeros(2), size, rng), 2).reshape(-1, 4)


def _maze(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A random spanning tree of junctions, with a quarter of the other walls between them opened too."""
    width, shape = round(rng.uniform(0.5, 0.8), 2), rng.integers(3, 7, 2)
    ids = np.arange(shape.prod()).reshape(shape)
    tails, heads = np.r_[ids[:-1].ravel(), ids[:, :-1].ravel()], np.r_[ids[1:].ravel(), ids[:, 1:].ravel()]
    tree = minimum_spanning_tree(coo_matrix((1 + rng.random(len(tails)), (tails, heads)), (ids.size, ids.size)))
    is_open = (tree.toarray()[tails, heads] > 0) | (rng.random(len(tails)) < 0.25)
    free = np.zeros(2 * shape - 1, bool)
    free[::2, ::2] = True
    free[tuple(np.add(np.unravel_index(tails[is_open], shape), np.unravel_index(heads[is_open], shape)))] = True
    walls = np.argwhere(~free)
    return (width * np.array(free.shape)).round(2), (width * np.c_[walls, walls + 1]).round(2)


def _clearance(model: str) -> float:
    return builtin_models()[model]["radius"] + MARGIN


def _pair(point: complex) -> list[float]:
    return [round(float(point.real), 2), round(float(point.imag), 2)]
