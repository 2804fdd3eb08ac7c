"""A simulated lidar, exact against boxes and discs.

A floor from a SLAM map has thousands of boxes, and nearly all of them lie in the path of only a few beams. So each
face is tried only against the beams within the angle that it covers.
"""

from __future__ import annotations

import math

import numpy as np

from caql_ros.world.floor import Floor
from caql_ros.world.rehearsal import LidarModel

RANGE = 3.5  # m: the reach of a TurtleBot3's LDS-01.
_TILE = 1.0  # m. The walls that can be seen from a square of this width are looked up once.


class Lidar:
    """Takes any robot's scan on one floor."""

    def __init__(self, floor: Floor, model: LidarModel) -> None:
        self.model = model
        self._walls = faces(floor.boxes, floor.yaw)
        self._walls_by_tile: dict[tuple[int, int], np.ndarray] = {}
        self._spacing = math.tau / model.beams
        self._angles = np.arange(model.beams) * self._spacing

    def scan(self, pose: np.ndarray, boxes: np.ndarray, discs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Noisy ranges (beams,), anticlockwise from straight ahead, and `inf` with no echo.

        Besides the walls it sees `boxes` (K, 4) and `discs` (D, 3), each x, y and radius.
        """
        seen = np.hstack([self._walls_near(pose), faces(boxes)]) if len(boxes) else self._walls_near(pose)
        ranges = np.minimum(self._to_faces(pose, seen), self._to_discs(pose, discs))
        ranges = np.maximum(ranges + self.model.noise * rng.standard_normal(len(ranges)), 0)
        ranges[(ranges > RANGE) | (rng.random(len(ranges)) < self.model.dropout)] = np.inf
        return ranges

    def _walls_near(self, pose: np.ndarray) -> np.ndarray:
        tile = round(pose[0] / _TILE), round(pose[1] / _TILE)
        if tile not in self._walls_by_tile:
            depth, right, left = _seen_from(np.multiply(tile, _TILE), self._walls)
            beside = np.maximum(np.maximum(right, -left), 0)
            self._walls_by_tile[tile] = np.flatnonzero((depth > -_TILE) & (np.hypot(depth, beside) < RANGE + _TILE))
        return self._walls.take(self._walls_by_tile[tile], axis=1)

    def _to_faces(self, pose: np.ndarray, seen: np.ndarray) -> np.ndarray:
        depth, right, left = _seen_from(pose, seen)
        square_on = seen[0] - pose[2]  # The angle, from straight ahead, of a beam that meets the face squarely.
        first = np.ceil((square_on + np.arctan2(right, depth)) / self._spacing).astype(int)
        last = np.floor((square_on + np.arctan2(left, depth)) / self._spacing).astype(int)
        count = np.where(depth > 0, last - first + 1, 0)
        # One entry for each pair of a face and a beam that meets it.
        face = np.repeat(np.arange(len(count)), count)
        beam = np.arange(len(face)) + (first + count - np.cumsum(count))[face]
        ranges = np.full(len(self._angles), np.inf)
        np.minimum.at(ranges, beam % len(ranges), depth[face] / np.cos(beam * self._spacing - square_on[face]))
        return ranges

    def _to_discs(self, pose: np.ndarray, discs: np.ndarray) -> np.ndarray:
        x, y = (discs[:, :2] - pose[:2]).T
        near = np.hypot(x, y) < RANGE + discs[:, 2]
        x, y, radius = x[near, None], y[near, None], discs[near, 2:]
        along = x * np.cos(pose[2] + self._angles) + y * np.sin(pose[2] + self._angles)
        half_chord_squared = radius**2 - (x**2 + y**2 - along**2)
        hit = (half_chord_squared >= 0) & (along > 0)
        return np.where(hit, along - np.sqrt(np.abs(half_chord_squared)), np.inf).min(0, initial=np.inf)


def faces(boxes: np.ndarray, yaw: float = 0.0) -> np.ndarray:
    """(6, 4 B): the sides of boxes (B, 4) whose axes are turned by `yaw`.

    The rows are the direction that points into the box (its angle, cosine and sine), how far along that direction the
    face lies, and how far to the left of it the face's right and left ends lie.
    """
    x0, y0, x1, y1 = boxes.T
    angle = np.repeat(yaw + np.arange(4) * math.pi / 2, len(boxes))
    sides = np.hstack([(x0, y0, y1), (y0, -x1, -x0), (-x1, -y1, -y0), (-y1, x0, x1)])
    return np.vstack([angle, np.cos(angle), np.sin(angle), sides])


def _seen_from(point: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each face's depth and its two ends, measured from `point`. The depth is negative behind the face."""
    _, cos, sin, offset, right, left = sides
    across = point[1] * cos - point[0] * sin
    return offset - (point[0] * cos + point[1] * sin), right - across, left - across
