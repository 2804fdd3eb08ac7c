"""Hard and soft partitions of one robot's floor into a grid that is cut at walls and goal edges."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from caql_ros.world.floor import Floor

_SLIVER = 1e-7


def grid_lines(floor: Floor, width: float, marks: np.ndarray) -> list[np.ndarray]:
    """For a point robot, each axis's cuts: at most `width` apart, and at `marks` (M, 2) and every wall.

    A wall gets two lines a hair apart, so that "touching the wall" is a cell of its own.
    """
    lines = []
    for axis in (0, 1):
        low, high = floor.bounds[axis::2]
        walls = np.unique(np.r_[low, high, floor.obstacles[:, axis::2].ravel()].round(6))
        fixed = np.union1d(walls, marks[:, axis].clip(low, high).round(6))
        parts = np.ceil(np.diff(fixed) / width - 1e-6).astype(int)
        cuts = np.concatenate([np.linspace(a, b, n, False) for a, b, n in zip(fixed, fixed[1:], parts, strict=False)])
        lines.append(np.sort(np.r_[np.setdiff1d(cuts, walls), walls - _SLIVER, walls + _SLIVER]))
    return lines


class HardPartition:
    """The cells of a grid that are not in a wall, in the floor's frame. Each point belongs wholly to one."""

    def __init__(self, floor: Floor, lines: Sequence[np.ndarray]) -> None:
        self.lines = lines
        centres = np.stack(np.meshgrid(*((line[1:] + line[:-1]) / 2 for line in lines), indexing="ij"), -1)
        inside = (centres[..., None, :] > floor.boxes[:, :2] + 1e-9) & (
            centres[..., None, :] < floor.boxes[:, 2:] - 1e-9
        )
        free = ~inside.all(-1).any(-1)
        self._columns, self._rows = np.nonzero(free)
        self.cells = self.size = len(self._rows)
        self._label = np.empty(free.shape, np.intp)
        self._label[free] = np.arange(self.cells)
        self._label[~free] = [((centres[free] - centre) ** 2).sum(1).argmin() for centre in centres[~free]]
        self.low = np.c_[lines[0][self._columns], lines[1][self._rows]]
        self.span = np.c_[np.diff(lines[0])[self._columns], np.diff(lines[1])[self._rows]]

    def cell(self, points: np.ndarray) -> np.ndarray:
        """The cell of points (..., 2); the nearest one, for a point in a wall."""
        xs, ys = self.lines
        return self._label[xs[1:-1].searchsorted(points[..., 0]), ys[1:-1].searchsorted(points[..., 1])]

    def weights(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """φ(x) at points (..., 2): the indices (..., K) of the sets that hold each, and their weights."""
        cell = self.cell(points)[..., None]
        return cell, np.ones(cell.shape)

    def matrix(self, points: np.ndarray) -> sparse.csr_matrix:
        """φ at points (M, 2), as a sparse (M, size) matrix."""
        index, weight = self.weights(points)
        starts = np.arange(len(points) + 1) * index.shape[1]
        return sparse.csr_matrix((weight.ravel(), index.ravel(), starts), (len(points), self.size))

    def spread(self, count: int) -> np.ndarray:
        """(cells, count², 2): evenly spread points in each cell."""
        ticks = (np.arange(count) + 0.5) / count
        inside = np.where(self.span[:, None] < 3 * _SLIVER, 0.5, np.stack(np.meshgrid(ticks, ticks), -1).reshape(-1, 2))
        return self.low[:, None] + self.span[:, None] * inside


class HatPartition(HardPartition):
    """Bilinear hats on the same grid.

    A point weighs only on the corners of its own cell, so no weight passes through a wall or round a corner. Across a
    cell that touches a wall there is one set, which is shared with no neighbour.
    """

    def __init__(self, floor: Floor, lines: Sequence[np.ndarray]) -> None:
        super().__init__(floor, lines)
        thin = self.span < 3 * _SLIVER
        edges = 2 * np.c_[self._columns, self._rows][..., None] + np.where(thin[..., None], [1, 1], [0, 2])
        keys = edges[:, 0, :, None] * 2 * len(lines[1]) + edges[:, 1, None, :]
        used, corners = np.unique(keys.ravel(), return_inverse=True)
        self.size, self._corners = len(used), corners.reshape(-1, 4)

    def weights(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """φ(x) at points (..., 2): the indices (..., 4) of the sets that hold each, and their weights."""
        cell = self.cell(points)
        return self._corners[cell], bilinear((points - self.low[cell]) / self.span[cell])


def bilinear(fraction: np.ndarray) -> np.ndarray:
    """(..., 4): the weights of the corners (0, 0), (0, 1), (1, 0) and (1, 1) at points (..., 2) of the unit square."""
    fraction = np.minimum(np.maximum(fraction, 0), 1)
    sides = np.abs(fraction[..., None] - [1, 0])
    return (sides[..., 0, :, None] * sides[..., 1, None, :]).reshape(*fraction.shape[:-1], 4)
