"""The places where lane lines cross on free floor, and the straight links between neighbouring ones."""

from __future__ import annotations

import numpy as np

from caql_ros.values.lane_lines import SPARE, lane_lines
from caql_ros.world.floor import Floor
from caql_ros.world.plane import to_rows

SHAVE = 0.005
"""Metres by which a link may cut into the clearance, so that rounding loses no door of just the needed width."""
_SAMPLE = 0.04  # m between the points at which a link is checked. A corner between two is under 2 mm nearer.
_BLOCK = 20_000  # Points measured at a time, which bounds the memory on a map with ragged walls.
_COMPASS = np.exp(0.25j * np.pi * np.arange(8))


def wall_distance(floor: Floor, points: np.ndarray, clearance: float) -> np.ndarray:
    """Metres from points to the nearest wall, up to a little more than `clearance`."""
    flat = points.ravel()
    blocks = [floor.distance(to_rows(flat[k : k + _BLOCK]), clearance * SPARE) for k in range(0, flat.size, _BLOCK)]
    return np.concatenate([np.empty(0), *blocks]).reshape(points.shape)


def off_the_walls(floor: Floor, points: np.ndarray, clearance: float, reach: float) -> np.ndarray:
    """The points, each moved by up to about `reach` to where it has half a lane's room, or the most that there is."""
    for step in reach * np.array([0.4, 0.3, 0.2, 0.1, 0.05, 0.025]):
        tries = points[:, None] + np.r_[0, step * _COMPASS]
        points = tries[np.arange(len(points)), wall_distance(floor, tries, clearance).round(6).argmax(1)]
    return points


def are_clear(floor: Floor, starts: np.ndarray, ends: np.ndarray, clearance: float) -> np.ndarray:
    """Whether straight links keep the clearance."""
    shares = np.linspace(0, 1, 2 + int(np.abs(ends - starts).max(initial=0) / _SAMPLE))
    samples = starts[:, None] + shares * (ends - starts)[:, None]
    return wall_distance(floor, samples, clearance).min(1) >= clearance - SHAVE


def lane_grid(floor: Floor, clearance: float, moves: int) -> tuple[np.ndarray, np.ndarray]:
    """The places (P,), and the links (L, 2) between them as indices. The floor's frame must be the map's."""
    grid = lane_lines(floor, 0, clearance)[:, None] + 1j * lane_lines(floor, 1, clearance)
    room = wall_distance(floor, grid, clearance)
    kept = room >= clearance - 1e-6
    # Beside a ragged or slanting wall a crossing may just miss the free floor. It moves there, if that crowds no one.
    near_miss = ~kept & (room > clearance / 3)
    grid[near_miss] = off_the_walls(floor, grid[near_miss], clearance, 0.75 * clearance)
    near_miss[near_miss] = wall_distance(floor, grid[near_miss], clearance) >= clearance
    for i, j in np.argwhere(near_miss):
        around = np.s_[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2]
        kept[i, j] = (np.abs(grid[around][kept[around]] - grid[i, j]) >= 2 * clearance).all()
    index = np.where(kept, np.cumsum(kept).reshape(kept.shape) - 1, -1)
    neighbours = [(index[:-1], index[1:]), (index[:, :-1], index[:, 1:])]
    if moves == 8:
        neighbours += [(index[:-1, :-1], index[1:, 1:]), (index[:-1, 1:], index[1:, :-1])]
    links = np.vstack([np.column_stack([a.ravel(), b.ravel()]) for a, b in neighbours])
    places, links = grid[kept], links[(links >= 0).all(1)]
    return places, links[are_clear(floor, places[links[:, 0]], places[links[:, 1]], clearance)]
