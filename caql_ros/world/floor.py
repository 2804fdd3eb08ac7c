"""The floor plan as boxes, and exact distances and sweeps against them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.errors import InputError

Box = tuple[float, float, float, float]
"""x_min, y_min, x_max, y_max in the map frame."""

N, S, E, W, WAIT = range(5)
MOVE_NAMES = ("N", "S", "E", "W", "wait")
UNIT = np.array([[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 0.0]])
"""Each move's direction in the floor's frame."""
SIDE = np.abs(UNIT[:, ::-1])
"""The axis across each move."""
TOUCH = 1e-9  # Metres. Distances that differ by less are equal but for rounding.
WALL_THICKNESS = 0.1  # Metres, of the wall round the floor. It lies outside the bounds, and so takes no floor.
_FAR = 1e9  # Metres that stand for no wall. Infinity would give NaN where it is multiplied by 0.
_BUCKET = 0.25  # Metres across the squares by which nearby walls are looked up: about one move.


def rotate(points: ArrayLike, angle: float) -> np.ndarray:
    """Turn points (..., 2) anticlockwise about the origin."""
    points = np.asarray(points, dtype=float)
    cos, sin = math.cos(angle), math.sin(angle)
    return points @ np.array([[cos, sin], [-sin, cos]]) if angle else points


def as_box(corners: Sequence[float], what: str) -> Box:
    """Four numbers as a box. `what` names them if they are none."""
    x_min, y_min, x_max, y_max = map(float, corners)
    if not (x_min < x_max and y_min < y_max):
        raise InputError(f"{what}: give x_min, y_min, x_max, y_max, each minimum below its maximum.")
    return x_min, y_min, x_max, y_max


def box_distance(points: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """(P, B): metres from each of `points` (P, 2) to each of `boxes` (B, 4); 0 inside."""
    outside = np.maximum(np.maximum(boxes[:, :2] - points[:, None], points[:, None] - boxes[:, 2:]), 0)
    return np.hypot(outside[..., 0], outside[..., 1])


@dataclass(frozen=True, eq=False)
class Floor:
    """Walls, as boxes in the floor's frame: the map frame turned by `yaw` about its origin.

    Methods take and give map coordinates. N, S, E and W follow the floor's axes.
    """

    bounds: np.ndarray
    """x_min, y_min, x_max, y_max of the floor, which is walled all round."""
    obstacles: np.ndarray
    """(B, 4), in the same form."""
    yaw: float = 0.0
    _tables: dict[tuple[float, ...], np.ndarray] = field(default_factory=dict, repr=False)

    @cached_property
    def boxes(self) -> np.ndarray:
        """(4 + B, 4): the outer walls, then the obstacles."""
        x0, y0, x1, y1 = self.bounds
        left, low, right, top = outer = self.bounds + WALL_THICKNESS * np.array([-1, -1, 1, 1])
        walls = [[left, low, right, y0], [left, y1, right, top], [left, low, x0, top], [x1, low, right, top]]
        # An obstacle that meets an outer wall runs into it, so that no point slips between the two.
        meets = (self.obstacles - self.bounds) * [-1, -1, 1, 1] > -TOUCH
        return np.vstack([walls, np.where(meets, outer, self.obstacles)])

    @cached_property
    def corners(self) -> np.ndarray:
        """(4, 2): the corners of `bounds` in the map frame."""
        x0, y0, x1, y1 = self.bounds
        return self.to_map([(x0, y0), (x0, y1), (x1, y0), (x1, y1)])

    @cached_property
    def directions(self) -> np.ndarray:
        """(5, 2): each move's unit vector in the map frame."""
        return self.to_map(UNIT)

    @cached_property
    def aligned(self) -> Floor:
        """This floor with its own frame as the map frame."""
        return Floor(self.bounds, self.obstacles) if self.yaw else self

    def to_floor(self, points: ArrayLike) -> np.ndarray:
        """Map coordinates to the floor's."""
        return rotate(points, -self.yaw)

    def to_map(self, points: ArrayLike) -> np.ndarray:
        """The floor's coordinates to the map's."""
        return rotate(points, self.yaw)

    def overlaps(self, box: ArrayLike) -> bool:
        """Whether a box of the map frame reaches into the floor's bounding box."""
        corners = self.to_floor(np.take(box, [[0, 1], [0, 3], [2, 1], [2, 3]]))
        return bool(((corners.max(0) > self.bounds[:2]) & (corners.min(0) < self.bounds[2:])).all())

    def distance(self, points: ArrayLike, limit: float = 1.0) -> np.ndarray:
        """Metres from points (..., 2) to the nearest wall, at most `limit`; 0 in a wall or off the floor."""
        local = self.to_floor(points)
        x, y = local[..., 0], local[..., 1]
        if (limit,) not in self._tables:
            self._tables[limit,] = self._near(self.boxes, np.array([-limit, -limit, limit, limit]))
        x0, y0, x1, y1 = self._tables[limit,].take(self._bucket(local), axis=-1)
        gap = np.hypot(np.maximum(np.maximum(x0 - x, x - x1), 0), np.maximum(np.maximum(y0 - y, y - y1), 0))
        inside = ((local >= self.bounds[:2]) & (local <= self.bounds[2:])).all(-1)
        return np.minimum(gap.min(0), limit) * inside

    def reach(
        self, points: ArrayLike, moves: ArrayLike, clearance: ArrayLike, limit: ArrayLike, clear: bool = False
    ) -> np.ndarray:
        """How far a disc goes along a move, at most `limit`, before it is `clearance` from a wall.

        A disc that is already nearer may go along that wall or away from it. `clear` promises that none is, which
        is faster. Points are (..., 2), and the other arguments broadcast against (...). Waiting goes nowhere.
        """
        local, moves = self.to_floor(points), np.asarray(moves)
        radius, limit = np.asarray(clearance, dtype=float), np.asarray(limit, dtype=float)
        x, y = local[..., 0], local[..., 1]
        along = x * UNIT[:, 0].take(moves) + y * UNIT[:, 1].take(moves)
        across = np.where(moves < E, x, y)
        table = self._faces(float(radius.max()), math.ceil(limit.max(initial=0.01) / 0.1) * 0.1)
        rows = self._bucket(local) + moves * (table.shape[-1] // 5)
        front, low, high = (part.take(rows, axis=-1) for part in table[:3])
        front -= along
        gap = np.maximum(low - across, across - high)
        beside = np.maximum(gap, 0) ** 2
        kept = radius
        if not clear:
            ahead = np.maximum(np.maximum(front, along - table[3].take(rows, axis=-1)), 0)
            kept = np.minimum(radius, np.sqrt((ahead * ahead + beside).min(0)))
        missed = (gap >= kept - TOUCH) | (front < -TOUCH)
        stop = front - np.sqrt(np.abs(radius * radius - beside)) + missed * _FAR
        return np.minimum(np.maximum(stop.min(0), 0), limit) * (moves != WAIT)

    def ray(self, points: ArrayLike, angles: ArrayLike, limit: float) -> np.ndarray:
        """The range from points (..., 2) along `angles` (...) to the first wall, at most `limit`."""
        local, angle = self.to_floor(points), np.asarray(angles) - self.yaw
        flat = local.reshape(-1, 2)
        near = ((self.boxes[:, :2] < flat.max(0) + limit) & (self.boxes[:, 2:] > flat.min(0) - limit)).all(1)
        enter: np.ndarray = np.zeros(1)
        leave: np.ndarray = np.full(1, np.inf)
        for axis, slope in enumerate((np.cos(angle), np.sin(angle))):
            pace = 1 / np.where(slope == 0, TOUCH, slope)[..., None]
            a, b = ((self.boxes[near, edge] - local[..., axis, None]) * pace for edge in (axis, axis + 2))
            enter, leave = np.maximum(enter, np.minimum(a, b)), np.minimum(leave, np.maximum(a, b))
        return np.where(enter <= leave, enter, limit).min(-1, initial=limit)

    @cached_property
    def _shape(self) -> np.ndarray:
        return np.ceil((self.bounds[2:] - self.bounds[:2]) / _BUCKET).astype(int)

    def _bucket_along(self, values: np.ndarray, axis: int) -> np.ndarray:
        index = (values - self.bounds[axis]) * (1 / _BUCKET)
        return np.fmin(np.fmax(index, 0), self._shape[axis] - 1).astype(np.intp)

    def _bucket(self, local: np.ndarray) -> np.ndarray:
        return self._bucket_along(local[..., 0], 0) * self._shape[1] + self._bucket_along(local[..., 1], 1)

    def _near(self, records: np.ndarray, growth: np.ndarray) -> np.ndarray:
        """(4, K, buckets): for each bucket, the records of the boxes that reach it once grown; padded with far ones."""
        grown = self.boxes + growth
        x0, y0, x1, y1 = (self._bucket_along(grown[:, edge], edge % 2) for edge in range(4))
        height = y1 - y0 + 1
        count = (x1 - x0 + 1) * height
        box = np.repeat(np.arange(len(grown)), count)
        column, row = np.divmod(np.arange(len(box)) - (np.cumsum(count) - count)[box], height[box])
        bucket = (x0[box] + column) * self._shape[1] + y0[box] + row
        order = np.argsort(bucket, kind="stable")
        bucket, box = bucket[order], box[order]
        slot = np.arange(len(bucket)) - np.searchsorted(bucket, bucket)
        table = np.full((4, slot.max() + 1, self._shape.prod()), _FAR)
        table[:, slot, bucket] = records[box].T
        return table

    def _faces(self, radius: float, length: float) -> np.ndarray:
        """(4, K, 5 × buckets): the front, two sides and back of the boxes that each move may meet."""
        if (radius, length) not in self._tables:
            tables = []
            for unit, side in zip(UNIT, SIDE, strict=True):
                corners = self.boxes.reshape(-1, 2, 2)
                front, back = np.sort(corners @ unit).T
                growth = np.r_[-radius - length * np.maximum(unit, 0), radius - length * np.minimum(unit, 0)]
                tables.append(self._near(np.c_[front, corners @ side, back], growth + TOUCH * np.r_[-1, -1, 1, 1]))
            depth = max(table.shape[1] for table in tables)
            padded = [np.pad(t, [(0, 0), (0, depth - t.shape[1]), (0, 0)], constant_values=_FAR) for t in tables]
            self._tables[radius, length] = np.concatenate(padded, axis=-1)
        return self._tables[radius, length]
