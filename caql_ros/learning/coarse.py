"""The few large sets of the papers' learners: cut at walls, and round the places that a robot is sent to."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from caql_ros.errors import InputError
from caql_ros.learning.partitions import HardPartition
from caql_ros.learning.qssa import Features
from caql_ros.world.floor import Floor
from caql_ros.world.scenario import Scenario

MAX_CELLS = 2_500
_HAIR = 1e-7  # A robot on the line itself counts as in the goal, and as outside the wall.


class GaussianPartition(HardPartition):
    """One normalized Gaussian kernel a cell. Neighbouring kernels are equal on the cut between them.

    An outermost kernel is centred on the outer wall. σ is `sigma` times the way from a kernel's centre to its cut.
    """

    def __init__(self, floor: Floor, lines: Sequence[np.ndarray], sigma: float) -> None:
        super().__init__(floor, lines)
        first, last = self.low <= self.low.min(0), self.low >= self.low.max(0)
        self._centres = self.low + self.span * (1 + last - first.astype(int)) / 2
        self._sigmas = sigma * self.span * np.where(first ^ last, 1, 0.5)

    def weights(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """φ(x) at points (..., 2), over all the sets."""
        exponent = sum(((points[..., k, None] - self._centres[:, k]) / self._sigmas[:, k]) ** 2 for k in (0, 1))
        kernels = np.exp((np.min(exponent, axis=-1, keepdims=True) - exponent) / 2)
        return np.broadcast_to(np.arange(self.size), kernels.shape), kernels / kernels.sum(axis=-1, keepdims=True)


def coarse_partition(scenario: Scenario, robot: int, cell: float = math.inf, sigma: float = 0.0) -> HardPartition:
    """One robot's sets, at most `cell` wide, and soft if `sigma` is given. The paper's tasks get 9 and 8."""
    floor, who = scenario.floor, scenario.robots[robot]
    places = floor.to_floor(np.array([who.start, who.goal]))
    reach = scenario.goal_tolerance + _HAIR
    # A wall is cut both where it stands and where it stops the robot, so that each rounded corner is a cell.
    walls = [floor.obstacles + (keep - _HAIR) * np.array([-1, -1, 1, 1]) for keep in (0, who.clearance)]
    cuts = np.vstack([places - reach, places + reach, np.reshape(walls, (-1, 2))])
    lines = []
    for along, low, high in zip(
        cuts.T, floor.bounds[:2] + who.clearance, floor.bounds[2:] - who.clearance, strict=True
    ):
        fixed = np.union1d(along.clip(low, high), [low, high])
        fixed = fixed[np.diff(fixed, prepend=-np.inf) > 10 * _HAIR]
        parts = np.maximum(np.ceil(np.diff(fixed) / cell - 1e-4), 1)
        lines.append(np.interp(np.arange(parts.sum() + 1), np.r_[0, parts.cumsum()], fixed))
    if (cells := (len(lines[0]) - 1) * (len(lines[1]) - 1)) > MAX_CELLS:
        raise InputError(
            f"{scenario.name}: the walls cut {who.name}'s floor into {cells:,} cells, and the papers' learners take "
            f"{MAX_CELLS:,}. Use the `replay` learner."
        )
    return GaussianPartition(floor, lines, sigma) if sigma else HardPartition(floor, lines)


def joint_features(partitions: Sequence[HardPartition], points: np.ndarray) -> Features:
    """φ of a team at points (..., N, 2) in the floor's frame: the product of the robots' own."""
    cells, weights = partitions[0].weights(points[..., 0, :])
    for robot, partition in enumerate(partitions[1:], 1):
        own, weight = partition.weights(points[..., robot, :])
        cells = (cells[..., None] * partition.size + own[..., None, :]).reshape(*points.shape[:-2], -1)
        weights = (weights[..., None] * weight[..., None, :]).reshape(cells.shape)
    return Features(cells, weights)
