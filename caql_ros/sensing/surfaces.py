"""The floor plan as a lidar meets it: points along the walls' faces, each with the direction that it looks in."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from caql_ros.sensing.scan import on_keep_out
from caql_ros.world.floor import Floor
from caql_ros.world.plane import to_complex, to_rows

REACH = 4.0  # m from the lidar within which echoes are matched. Further off, a degree moves one by 7 cm.
SPACING = 0.025  # m between points: half a pixel of a usual map.
SMOOTHING = 0.1  # m to either side over which a direction is averaged, so that a slanted wall is not a staircase.
ROAM = 2.0  # m that the lidar may move before the walls round it are looked up again. It bounds the memory.
_OUTSIDE = 0.002  # m before a face, at which there must be floor. Otherwise the face is inside the wall.


class Surfaces:
    """The faces of `floor`, without those of `keep_out` boxes. Points and directions are complex, on the map."""

    def __init__(self, floor: Floor, keep_out: Sequence[Sequence[float]] = ()) -> None:
        self._floor, self._keep_out = floor, keep_out
        self._centre = complex(np.inf)
        self._points = self._normals = np.empty(0, complex)

    def facing(self, lidar: complex) -> tuple[np.ndarray, np.ndarray]:
        """The points within reach that look towards `lidar`, and their unit normals. So no wall shows its back."""
        if abs(lidar - self._centre) > ROAM:
            self._centre = lidar
            self._points, self._normals = self._look_up(lidar)
        back = lidar - self._points
        seen = ((back * self._normals.conj()).real > 0) & (np.abs(back) < REACH)
        return self._points[seen], self._normals[seen]

    def _look_up(self, centre: complex) -> tuple[np.ndarray, np.ndarray]:
        floor, to_map = self._floor, np.exp(1j * self._floor.yaw)
        middle = np.tile(floor.to_floor([centre.real, centre.imag]), 2)
        # A box that is cut here gains a false face, but that has no floor before it.
        boxes = np.clip(floor.boxes, middle - REACH - ROAM, middle + REACH + ROAM)
        points, normals = _outlines(boxes[(boxes[:, :2] < boxes[:, 2:]).all(1)])
        points, normals = points * to_map, normals * to_map
        exposed = floor.distance(to_rows(points + _OUTSIDE * normals), _OUTSIDE) > 0
        exposed[exposed] = ~on_keep_out(to_rows(points[exposed]), self._keep_out)
        return points[exposed], _smoothed(points[exposed], normals[exposed])


def _outlines(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points round each box, and their outward normals."""
    corners = to_complex(boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])
    starts, sides = corners.ravel(), (np.roll(corners, -1, axis=1) - corners).ravel()
    counts = np.ceil(np.abs(sides) / SPACING).astype(int)
    side = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(side)) - (np.cumsum(counts) - counts)[side] + 0.5) / counts[side]
    return starts[side] + share * sides[side], (-1j * sides / np.abs(sides))[side]


def _smoothed(points: np.ndarray, normals: np.ndarray) -> np.ndarray:
    """Each normal, averaged with those near it. The far side of a thin wall takes no part."""
    pairs = KDTree(to_rows(points)).query_pairs(SMOOTHING, output_type="ndarray")
    pairs = pairs[(normals[pairs[:, 0]] * normals[pairs[:, 1]].conj()).real > -0.5]
    sums = normals.copy()
    np.add.at(sums, pairs.ravel(), normals[pairs[:, ::-1].ravel()])
    return sums / np.abs(sums)
