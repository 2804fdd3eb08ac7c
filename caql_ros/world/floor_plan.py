"""Building a `Floor` from a size or from a map."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from caql_ros.errors import InputError
from caql_ros.world.floor import Floor, rotate
from caql_ros.world.maps import Grid, read_map

# Time and memory grow with each of these, and a floor past them is more often a slip of units than a building.
MAX_SPAN = 200.0
MAX_BOUNDING_AREA = 10_000.0
MAX_BOXES = 50_000
_TURNED_RESOLUTION = 0.025  # Metres: half a usual map's pixel, so that turning narrows doors little.


def box_floor(size: Sequence[float], obstacles: np.ndarray) -> tuple[Floor, float]:
    """A rectangle from (0, 0) with these obstacles, and its free area."""
    _check_extent(np.array(size))
    floor = _floor(np.array([0, 0, *size], float), np.empty((0, 4)), obstacles)
    return floor, float(np.prod(size)) - _covered_area(floor.obstacles)


def map_floor(
    path: Path, cell: float | None, keep_out: np.ndarray, spots: np.ndarray | None, turn: float | str
) -> tuple[Floor, float]:
    """The part of a map that is connected to `spots`, and the free area of the whole map.

    `turn` is the angle of the floor's axes in degrees, or "auto" to follow the main walls.
    """
    whole = read_map(path, cell)
    grid = crop(whole, spots)
    yaw = math.radians(main_direction(grid) if isinstance(turn, str) else turn)
    area = _free_area(whole, keep_out)
    if yaw:
        grid, keep_out = _turned(grid, keep_out, yaw), keep_out[:0]
    corner = np.tile(grid.origin, 2)
    bounds = corner + np.r_[0, 0, grid.free.shape] * grid.resolution
    return _floor(bounds, corner + _merge(~grid.free) * grid.resolution, keep_out, yaw), area


def crop(grid: Grid, spots: np.ndarray | None) -> Grid:
    """Keep the free floor under `spots`; or the largest stretch of it, where no spot is on any."""
    from scipy import ndimage

    regions, count = ndimage.label(grid.free)
    if not count:
        raise InputError("the map has no free floor. Check `negate` and `free_thresh`.")
    kept = np.zeros(count + 1, bool)
    kept[0 if spots is None else grid.lookup(spots, regions)] = True
    kept[0] = False
    if not kept.any():
        kept[1 + np.bincount(regions.ravel())[1:].argmax()] = True
    free = kept[regions]
    (x0, x1), (y0, y1) = (np.flatnonzero(free.any(1 - axis))[[0, -1]] for axis in (0, 1))
    free = free[x0 : x1 + 1, y0 : y1 + 1]
    _check_extent(np.array(free.shape) * grid.resolution)
    return Grid(free, grid.origin + np.array([x0, y0]) * grid.resolution, grid.resolution)


def main_direction(grid: Grid) -> float:
    """The angle, in degrees within ±45, at which the walls fall into the fewest rows and columns."""
    padded = np.pad(grid.free, 1)
    edges = np.vstack([np.argwhere(np.diff(padded, axis=axis)) + np.eye(2)[axis] / 2 for axis in (0, 1)])
    edges = edges[:: 1 + len(edges) // 20_000]

    def sharpness(degrees: float) -> float:
        bins = (rotate(edges, -math.radians(degrees)) * 4).astype(int)
        # Bins of a quarter pixel, smoothed, so that the pixel grid's own direction is not favoured.
        return sum((np.convolve(np.bincount(b - b.min()), np.bartlett(13)) ** 2).sum() for b in bins.T)

    coarse = max(np.arange(-45, 45, 0.5), key=sharpness)
    best = max(coarse + np.arange(-5, 6) / 10, key=sharpness)
    return round(float(best), 1) if sharpness(best) > 1.15 * sharpness(0) else 0.0


def _check_extent(size: np.ndarray) -> None:
    if size.max() > MAX_SPAN or size.prod() > MAX_BOUNDING_AREA:
        raise InputError(
            f"world: the floor spans {size[0]:g} x {size[1]:g} m, and the limit is {MAX_SPAN:g} m a side and "
            f"{MAX_BOUNDING_AREA:,.0f} m² in all. Crop it, and check that the units are metres."
        )


def _floor(bounds: np.ndarray, walls: np.ndarray, keep_out: np.ndarray, yaw: float = 0.0) -> Floor:
    boxes = np.vstack([walls, _clipped(keep_out, bounds)])
    if len(boxes) > MAX_BOXES:
        raise InputError(f"world: the walls make {len(boxes):,} boxes, and the limit is {MAX_BOXES:,}. Clean the map.")
    return Floor(bounds.round(9), boxes.round(9), yaw)


def _clipped(boxes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    boxes = np.clip(boxes, np.tile(bounds[:2], 2), np.tile(bounds[2:], 2))
    return boxes[(boxes[:, :2] < boxes[:, 2:]).all(1)]


def _pieces(boxes: np.ndarray) -> np.ndarray:
    """Boxes that do not overlap, and cover the same ground as these."""
    xs, ys = np.unique(boxes[:, ::2]), np.unique(boxes[:, 1::2])
    covered = np.zeros((len(xs), len(ys)), bool)
    for (i0, i1), (j0, j1) in zip(xs.searchsorted(boxes[:, ::2]), ys.searchsorted(boxes[:, 1::2]), strict=True):
        covered[i0:i1, j0:j1] = True
    i0, j0, i1, j1 = _merge(covered).T
    return np.c_[xs[i0], ys[j0], xs[i1], ys[j1]]


def _covered_area(boxes: np.ndarray) -> float:
    pieces = _pieces(boxes)
    return float((pieces[:, 2:] - pieces[:, :2]).prod(1).sum())


def _free_area(grid: Grid, keep_out: np.ndarray) -> float:
    xs, ys = (grid.origin[axis] + np.arange(grid.free.shape[axis] + 1) * grid.resolution for axis in (0, 1))
    lost = sum(np.diff(xs.clip(x0, x1)) @ grid.free @ np.diff(ys.clip(y0, y1)) for x0, y0, x1, y1 in _pieces(keep_out))
    return float(grid.free.sum() * grid.resolution**2 - lost)


def _turned(grid: Grid, keep_out: np.ndarray, yaw: float) -> Grid:
    """The grid drawn again in a turned frame. A new pixel is free only if its four corners are."""
    pitch = _TURNED_RESOLUTION
    local = rotate(grid.origin + (np.argwhere(grid.free) + 0.5) * grid.resolution, -yaw)
    low, high = np.floor((local.min(0) - grid.resolution) / pitch) * pitch, local.max(0) + grid.resolution + pitch
    _check_extent(high - low)
    xs, ys = (np.arange(low[axis], high[axis], pitch) for axis in (0, 1))
    corners = rotate(np.stack(np.meshgrid(xs, ys, indexing="ij"), -1), yaw)
    free = grid.lookup(corners, grid.free)
    for box in keep_out:
        free &= ((corners < box[:2] - pitch / 2) | (corners > box[2:] + pitch / 2)).any(-1)
    return Grid(free[1:, 1:] & free[1:, :-1] & free[:-1, 1:] & free[:-1, :-1], low, pitch)


def _merge(blocked: np.ndarray) -> np.ndarray:
    """(B, 4) boxes of pixel indices: runs along y, joined with the equal runs beside them."""
    column, row = np.nonzero(np.diff(np.pad(blocked, [(0, 0), (1, 1)]), axis=1))
    runs = np.c_[row[::2], row[1::2], column[::2]]
    runs = runs[np.lexsort(runs.T[::-1])]
    first = np.flatnonzero((np.diff(runs, axis=0, prepend=-1) != [0, 0, 1]).any(1))
    last = np.r_[first[1:], len(runs)][: len(first)] - 1
    return np.c_[runs[first, 2], runs[first, 0], runs[last, 2] + 1, runs[first, 1]]
