"""Where a robot's centre may be, as a raster whose lines follow the inflated walls."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy import ndimage

from caql_ros.errors import InputError
from caql_ros.world.floor import E, Floor, N, S, W

MAX_PIXELS = 30_000_000
_PITCH = 0.025
_SKIN = 1e-6  # A robot that a wall has stopped stands this far inside the free side of a line.


class FreeSpace:
    """The floor that keeps `clearance` from every wall, in the floor's frame.

    A line runs along every inflated wall, so a doorway is kept however narrow its lane. A pixel is free only if all
    of it is, which blunts a rounded corner by at most one pixel.
    """

    def __init__(self, floor: Floor, clearance: float) -> None:
        self.lines = tuple(_lines(floor, axis, clearance) for axis in (0, 1))
        xs, ys = self.lines
        if len(xs) * len(ys) > MAX_PIXELS:
            raise InputError(
                f"world: the walls need {len(xs)} x {len(ys)} pixels, and the limit is {MAX_PIXELS:,} in all. "
                "Crop the map, or save it at a coarser resolution."
            )
        self.free = np.ones((len(xs) - 1, len(ys) - 1), bool)
        grown = floor.boxes + clearance * np.array([-1, -1, 1, 1])
        columns, rows = (
            np.clip(np.searchsorted(line, grown[:, axis::2]) - [1, 0], 0, len(line) - 1)
            for axis, line in enumerate(self.lines)
        )
        for (x0, y0, x1, y1), (i0, i1), (j0, j1) in zip(floor.boxes, columns, rows, strict=True):
            dx = np.maximum(x0 - xs[i0 + 1 : i1 + 1], xs[i0:i1] - x1)[:, None]
            dy = np.maximum(y0 - ys[j0 + 1 : j1 + 1], ys[j0:j1] - y1)
            gap = np.hypot(np.maximum(dx, 0), np.maximum(dy, 0)) if clearance else np.maximum(dx, dy)
            self.free[i0:i1, j0:j1] &= gap >= clearance - 1.5 * _SKIN

    @cached_property
    def centres(self) -> tuple[np.ndarray, ...]:
        """The middle of each column and of each row."""
        return tuple((line[1:] + line[:-1]) / 2 for line in self.lines)

    @cached_property
    def regions(self) -> np.ndarray:
        """For each pixel, the number of its connected region; 0 where it is not free."""
        return ndimage.label(self.free)[0]

    @cached_property
    def _extents(self) -> list[tuple[slice, ...]]:
        """The columns and rows that each region spans."""
        return ndimage.find_objects(self.regions)

    @cached_property
    def _nearest_free(self) -> np.ndarray:
        return ndimage.distance_transform_cdt(~self.free, "taxicab", False, True)

    def pixel(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The column and row of points (..., 2)."""
        return self.lines[0][1:-1].searchsorted(points[..., 0]), self.lines[1][1:-1].searchsorted(points[..., 1])

    def free_pixel(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The column and row of the free pixel nearest to each point."""
        i, j = self.pixel(points)
        return self._nearest_free[0][i, j], self._nearest_free[1][i, j]

    def middle(self, pixel: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """(..., 2): the centres of these pixels."""
        return np.stack([self.centres[0][pixel[0]], self.centres[1][pixel[1]]], -1)

    def region_of(self, points: np.ndarray) -> np.ndarray:
        """The connected region of each point."""
        return self.regions[self.free_pixel(points)]

    def run_end(self, move: int) -> np.ndarray:
        """For each free pixel, the index of the line at which a wall ends this move."""
        axis, forward = {N: (1, True), S: (1, False), E: (0, True), W: (0, False)}[move]
        count = self.free.shape[axis]
        index = np.expand_dims(np.arange(count, dtype=np.int32), 1 - axis)
        if not forward:
            return np.maximum.accumulate(np.where(self.free, 0, index + 1), axis)
        return np.flip(np.minimum.accumulate(np.flip(np.where(self.free, count, index), axis), axis), axis)

    def sample(self, region: int, count: int, rng: np.random.Generator) -> np.ndarray:
        """(count, 2) points, uniform over one region."""
        extent = self._extents[region - 1]
        spans = [(line[part.start], line[part.stop]) for line, part in zip(self.lines, extent, strict=True)]
        low, high = np.transpose(spans) + np.array([[_SKIN], [-_SKIN]])
        found = np.empty((0, 2))
        while len(found) < count:
            points = rng.uniform(low, high, (2 * count + 64, 2))
            found = np.vstack([found, points[self.regions[self.pixel(points)] == region]])
        return found[:count]


def _lines(floor: Floor, axis: int, clearance: float) -> np.ndarray:
    """Lines along the inflated walls, and regular ones wherever those are far apart."""
    low, high = floor.bounds[axis::2]
    walls = np.r_[floor.boxes[:, axis] - clearance + _SKIN, floor.boxes[:, axis + 2] + clearance - _SKIN]
    walls = np.unique(np.clip(walls, low - _SKIN, high + _SKIN).round(9))
    regular = np.arange(np.ceil(low / _PITCH), high / _PITCH) * _PITCH
    crowded = walls.searchsorted(regular + _PITCH / 2) > walls.searchsorted(regular - _PITCH / 2)
    return np.union1d(walls, regular[~crowded])
