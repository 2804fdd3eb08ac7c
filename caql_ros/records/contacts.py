"""Contacts and separation, from poses alone. Nothing here is shared with the guard, which it judges."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.world.scenario import Scenario


class Contacts:
    """A contact begins when two swept discs overlap, or one overlaps a wall, and counts once until they part."""

    def __init__(self, scenario: Scenario) -> None:
        self._floor, self._radii, self._names = scenario.floor, scenario.radii, scenario.names
        self._first, self._second = np.triu_indices(len(scenario.robots), 1)
        self._reach = self._radii[self._first] + self._radii[self._second]
        self._on_robot = np.zeros(len(self._first), bool)
        self._on_wall = np.zeros(len(self._radii), bool)
        self.count = 0
        self.min_separation = math.inf
        """The least distance between two centres."""

    def add(self, positions: np.ndarray) -> list[tuple[int, str, str]]:
        """Take the next positions, (T, N, 2), where NaN is an unknown one.

        Returns each contact that began: its moment's index, the robot, and its teammate or "wall".
        """
        pairs = self._near_pairs(positions)
        first, second = self._first[pairs], self._second[pairs]
        apart = np.linalg.norm(positions[:, first] - positions[:, second], axis=-1)
        self.min_separation = float(np.fmin.reduce(apart, axis=None, initial=self.min_separation))
        on_robot = apart < self._reach[pairs]
        on_wall = self._floor.distance(positions, max(1.0, self._radii.max())) < self._radii
        names = self._names
        begun = [(at, names[first[k]], names[second[k]]) for at, k in _onsets(self._on_robot[pairs], on_robot)]
        begun += [(at, names[k], "wall") for at, k in _onsets(self._on_wall, on_wall)]
        self._on_robot[:] = False
        self._on_robot[pairs], self._on_wall = on_robot[-1], on_wall[-1]
        self.count += len(begun)
        return sorted(begun)

    def _near_pairs(self, positions: np.ndarray) -> np.ndarray:
        """The pairs that may have touched or set a new least separation, going by the box round each robot's path."""
        low, high = np.fmin.reduce(positions), np.fmax.reduce(positions)
        gap = np.maximum(low[self._first] - high[self._second], low[self._second] - high[self._first])
        return np.flatnonzero(np.maximum(gap[:, 0], gap[:, 1]) < np.maximum(self._reach, self.min_separation))


def _onsets(before: np.ndarray, touching: np.ndarray) -> list[list[int]]:
    """The moments and columns at which `touching` (T, K) turns true, after `before` (K,)."""
    return np.argwhere(touching & ~np.vstack([before, touching[:-1]])).tolist()
