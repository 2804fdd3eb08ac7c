"""Contacts and separation, from poses alone. Nothing here is shared with the guard, which it judges."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.world.scenario import Scenario


class Contacts:
    """A contact begins when two swept discs overlap, or one overlaps a wall, and counts once until they part."""

    def __init__(self, scenario: Scenario) -> None:
        self._floor, self._radii = scenario.floor, scenario.radii
        self._first, self._second = np.triu_indices(len(scenario.robots), 1)
        self._touching = np.zeros(len(self._first) + len(self._radii), bool)
        self.count = 0
        self.min_separation = math.inf
        """The least distance between two centres."""

    def add(self, positions: np.ndarray) -> None:
        """Take the next positions, (T, N, 2). NaN is an unknown one."""
        apart = np.linalg.norm(positions[:, self._first] - positions[:, self._second], axis=-1)
        self.min_separation = float(np.fmin.reduce(apart, axis=None, initial=self.min_separation))
        on_robot = apart < self._radii[self._first] + self._radii[self._second]
        on_wall = self._floor.distance(positions, max(1.0, self._radii.max())) < self._radii
        touching = np.vstack([self._touching, np.hstack([on_robot, on_wall])])
        self.count += int((touching[1:] & ~touching[:-1]).sum())
        self._touching = touching[-1]
