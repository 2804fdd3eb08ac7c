"""A disc's partition of any floor: small squares, split wherever the walls make their parts behave differently."""

from __future__ import annotations

import numpy as np

from caql_ros.errors import InputError
from caql_ros.world.floor import UNIT
from caql_ros.world.free_space import FreeSpace

MAX_CELLS = 1_000_000
SAMPLES = 12  # Points of a cell from which its moves are predicted.
_AXIS, _SIGN = np.abs(UNIT[:4]).argmax(1), UNIT[:4].sum(1)


class Cells:
    """Two points share a cell if they share a square, and a straight run in each direction ends at about the same wall.

    So the lane through a door has cells of its own all across the room, and backing away never looks like a fresh
    chance of being in it. Coordinates are in the floor's frame.
    """

    def __init__(self, space: FreeSpace, width: float) -> None:
        self.space, self.width = space, width
        self._ends = np.stack([space.run_end(move).astype(np.uint16) for move in range(4)])
        self._lines = np.zeros((2, max(map(len, space.lines))))
        for axis, line in enumerate(space.lines):
            self._lines[axis, : len(line)] = line
        pixels = np.nonzero(space.free)
        squares = [np.floor(centre / width).astype(np.int64) for centre in space.centres]
        key = (squares[0] * (np.ptp(squares[1]) + 1))[pixels[0]] + squares[1][pixels[1]]
        for move, axis in enumerate(_AXIS):
            wall = np.floor(space.lines[axis] / (2 * width)).astype(np.int64)
            key = key * (np.ptp(wall) + 1) + wall[self._ends[move][pixels]]
        order = key.argsort(kind="stable")
        i, j = pixels[0][order], pixels[1][order]
        label = np.cumsum(np.diff(key[order], prepend=key.min()) > 0, dtype=np.int32)
        self.size = int(label[-1]) + 1
        if self.size > MAX_CELLS:
            raise InputError(f"the floor makes {self.size:,} cells, and the limit is {MAX_CELLS:,}. Crop the map.")
        self._label = np.zeros(space.free.shape, np.int32)
        self._label[i, j] = label
        self.points = self._spread(i, j, label)
        """(cells, SAMPLES, 2): points spread over each cell."""

    def cell(self, points: np.ndarray) -> np.ndarray:
        """The cell of points (..., 2); the nearest one, for a point that is too near a wall."""
        return self._label[self.space.free_pixel(points)]

    def room(self, points: np.ndarray) -> np.ndarray:
        """(..., 4): how far each move goes from points (..., 2) within the cells; no limit for a point outside them."""
        i, j = self.space.pixel(points)
        wall = self._lines[_AXIS, self._ends[np.arange(4), i[..., None], j[..., None]]]
        return np.where(
            self.space.free[i, j][..., None], np.maximum((wall - points[..., _AXIS]) * _SIGN - 1e-6, 0), np.inf
        )

    def _spread(self, i: np.ndarray, j: np.ndarray, label: np.ndarray) -> np.ndarray:
        xs, ys = self.space.lines
        width, height = np.diff(xs), np.diff(ys)
        area = np.maximum(width[i] * height[j], 1e-9)
        total = np.bincount(label, area)
        ticks = (np.arange(SAMPLES) + 0.5) / SAMPLES
        picked = np.cumsum(area).searchsorted((np.cumsum(total) - total)[:, None] + total[:, None] * ticks)
        i, j = i[picked], j[picked]
        across = (np.arange(SAMPLES)[:, None] * [0.7549, 0.5698] + 0.5) % 1  # a low-discrepancy sequence
        return np.stack([xs[i] + width[i] * across[:, 0], ys[j] + height[j] * across[:, 1]], -1)
