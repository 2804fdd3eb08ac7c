"""States as `online`'s hard sets see them, for ABAP's `compare: sets` (Melo and Ribeiro, section 7.4)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from caql_ros.learning.coarse import coarse_partition
from caql_ros.world.scenario import Scenario


@dataclass(frozen=True)
class SetIndices:
    """Replaces each position and goal by the column and row of its set.

    Q jumps at a set's edge. Two states a centimetre apart across an edge can thus have quite different ε-optimal sets,
    while two far apart in one set have the same. The plays that bear on a state are those of its own set.
    """

    scenario: Scenario

    @cached_property
    def _cuts(self) -> list[list[np.ndarray]]:
        """For each robot and axis, the lines between sets."""
        cell = self.scenario.learning.get("online", {}).get("cell", math.inf)
        partitions = [coarse_partition(self.scenario, robot, cell) for robot in range(len(self.scenario.robots))]
        return [[line[1:-1] for line in partition.lines] for partition in partitions]

    def __call__(self, states: np.ndarray) -> np.ndarray:
        """Indices (E, N, 4) for states (E, N, 4): each robot's x, y and its goal's x, y."""
        points = self.scenario.floor.to_floor(states.reshape(*states.shape[:2], 2, 2))
        indices = np.empty(points.shape)
        for robot, cuts in enumerate(self._cuts):
            for axis, lines in enumerate(cuts):
                indices[:, robot, :, axis] = lines.searchsorted(points[:, robot, :, axis])
        return indices.reshape(states.shape)
