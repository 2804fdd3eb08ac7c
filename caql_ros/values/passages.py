"""The passages that the lane lines miss: a door between two lines, a slanting gap, a nook.

The free floor near the walls is drawn in pixels, and each pixel belongs to the place that is nearest through free
floor. Where two places' pixels touch and the links between them go a long way round, there is a passage. Where a
place's pixels reach far from it, there is a nook. Each gets a chain of short links along the pixels' path.
"""

from __future__ import annotations

import heapq
import itertools
import math

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from caql_ros.values.lane_grid import SHAVE, are_clear, off_the_walls, wall_distance
from caql_ros.values.lane_lines import SPARE
from caql_ros.world.floor import Floor

_PIXEL = 0.05  # m
_BAND = 2.5  # Lanes from a wall beyond which the floor is open, and the lines miss nothing.
_ROUNDS = 4  # A round follows one branch of each nook.


class Passages:
    """Adds places and links to a lane grid until it goes wherever a robot of this `clearance` fits."""

    def __init__(self, floor: Floor, clearance: float, places: np.ndarray, links: np.ndarray) -> None:
        self._floor, self._clearance, self._lane = floor, clearance, 2 * clearance * SPARE
        self.places: list[complex] = places.tolist()
        self.links: list[list[int]] = links.tolist()
        self.too_tight: list[complex] = []
        """Gaps that the body would pass, but not with its margin."""
        self._neighbours: list[list[int]] = [[] for _ in self.places]
        for a, b in self.links:
            self._neighbours[a].append(b)
            self._neighbours[b].append(a)
        self._refused: set[tuple[int, int]] = set()
        self._draw_pixels()
        if not self.places and len(self._pixels):
            self._add_place(self._pixels[wall_distance(floor, self._pixels, clearance).argmax()])
        for _ in range(_ROUNDS):
            if not self._mend():
                break

    def _draw_pixels(self) -> None:
        floor, band = self._floor, _BAND * self._lane
        xs, ys = (np.arange(floor.bounds[k] + _PIXEL / 2, floor.bounds[k + 2], _PIXEL) for k in (0, 1))
        room = np.full((len(xs), len(ys)), band, np.float32)
        for x0, y0, x1, y1 in floor.boxes.tolist():
            i, j = slice(*xs.searchsorted([x0 - band, x1 + band])), slice(*ys.searchsorted([y0 - band, y1 + band]))
            gap = np.hypot((xs[i] - xs[i].clip(x0, x1))[:, None], ys[j] - ys[j].clip(y0, y1))
            np.minimum(room[i, j], gap, out=room[i, j], casting="unsafe")
        # The middle of a gap may fall between two pixels, so a pixel counts as free half a pixel too near a wall.
        free = (room >= self._clearance - _PIXEL / 2 - SHAVE) & (room < band - _PIXEL)
        self._index = index = np.full(free.shape, -1, np.int32)
        index[free] = np.arange(free.sum())
        columns, rows = np.nonzero(free)
        self._pixels = xs[columns] + 1j * ys[rows]
        sides = [np.s_[:-1, :], np.s_[:, :-1], np.s_[:-1, :-1], np.s_[:-1, 1:]]
        others = [np.s_[1:, :], np.s_[:, 1:], np.s_[1:, 1:], np.s_[1:, :-1]]
        both = [free[side] & free[other] for side, other in zip(sides, others, strict=True)]
        a, b = (np.concatenate([index[s][m] for s, m in zip(part, both, strict=True)]) for part in (sides, others))
        # A pixel counts more the nearer it is to a wall, so that paths keep to the middle of a gap.
        weight = 1 + np.maximum(self._lane / 2 - room[free], 0) / _PIXEL
        self._steps = sparse.coo_matrix(
            (np.abs(self._pixels[a] - self._pixels[b]) * (weight[a] + weight[b]) / 2, (a, b)), (len(weight),) * 2
        )

    def _mend(self) -> bool:
        """One round. Returns whether it added anything."""
        count = len(self.links)
        local = (np.array(self.places, complex) - complex(*self._floor.bounds[:2])) / _PIXEL
        columns, rows = np.array(self._index.shape)
        under = self._index[local.real.astype(int).clip(0, columns - 1), local.imag.astype(int).clip(0, rows - 1)]
        if not (under >= 0).any():
            return False
        far, self._previous, source = dijkstra(self._steps, False, under[under >= 0], True, min_only=True)
        place_at = np.full(len(far) + 1, -1)
        place_at[under] = np.arange(len(under))
        owner = np.where(source >= 0, place_at[source.clip(0)], -1)

        a, b = self._steps.row, self._steps.col
        border = np.flatnonzero(owner[a] != owner[b])
        border = border[np.argsort((far[a[border]] + far[b[border]]).round(6), kind="stable")]
        pairs = np.sort([owner[a[border]], owner[b[border]]], axis=0)
        for k in np.sort(np.unique(pairs[0] * len(under) + pairs[1], return_index=True)[1]).tolist():
            one, other = int(a[border[k]]), int(b[border[k]])
            first, last = int(owner[one]), int(owner[other])
            # Links run along the axes, so going two lanes out of the way is no detour.
            if not self._joined(first, last, 1.5 * (far[one] + far[other]) + 2 * self._lane):
                self._add_chain(first, self._path(one)[::-1] + self._path(other), last)
        if len(self.links) > count:
            return True

        deep = np.flatnonzero((owner >= 0) & (np.abs(self._pixels - self._pixels[source.clip(0)]) > 1.25 * self._lane))
        deep = deep[wall_distance(self._floor, self._pixels[deep], self._clearance) >= self._clearance]
        deep = deep[np.argsort(-far[deep].round(6), kind="stable")]
        for pixel in deep[np.unique(owner[deep], return_index=True)[1]].tolist():
            if np.abs(np.array(self.places[len(under) :]) - self._pixels[pixel]).min(initial=np.inf) > self._lane:
                self._add_chain(int(owner[pixel]), self._path(pixel)[::-1], None)
        return len(self.links) > count

    def _path(self, pixel: int) -> list[int]:
        """The pixels from this one to its place."""
        path = [pixel]
        while self._previous[path[-1]] >= 0:
            path.append(self._previous[path[-1]])
        return path

    def _joined(self, first: int, last: int, within: float) -> bool:
        """Whether the links lead from one place to another within so many metres."""
        places, goal = self.places, self.places[last]
        queue, seen = [(0.0, 0.0, first)], set()
        while queue:
            estimate, gone, place = heapq.heappop(queue)
            if estimate > within or last in self._neighbours[place]:
                return estimate <= within
            if place not in seen:
                seen.add(place)
                for other in self._neighbours[place]:
                    length = gone + abs(places[other] - places[place])
                    heapq.heappush(queue, (length + abs(goal - places[other]), length, other))
        return False

    def _add_chain(self, first: int, pixels: list[int], last: int | None) -> None:
        """Link `first` along the pixels to `last`, or to a new place at their end."""
        key = (first, pixels[-1])
        if key in self._refused:
            return
        floor, clearance = self._floor, self._clearance
        middle = off_the_walls(floor, self._pixels[pixels], clearance, _PIXEL)
        points = np.r_[self.places[first], middle, [] if last is None else [self.places[last]]]
        corners = [0]
        while corners[-1] < len(points) - 1:
            here, ahead = points[corners[-1]], np.arange(corners[-1] + 1, len(points))
            # What is left is divided evenly into links of one lane or more, so that robots can stand on all places.
            left = np.abs(np.diff(points[corners[-1] :])).sum()
            longest = left / max(math.floor(left / self._lane), 1) + _PIXEL / 2
            ahead = ahead[np.abs(points[ahead] - here) <= longest]
            ahead = ahead[are_clear(floor, np.full(len(ahead), here), points[ahead], clearance)]
            if not len(ahead):
                self._refused.add(key)
                self.too_tight.append(complex(points[wall_distance(floor, points, clearance).argmin()]))
                return
            corners.append(ahead[-1])
        inner = corners[1:] if last is None else corners[1:-1]
        chain = [first, *(self._add_place(points[k]) for k in inner), *([] if last is None else [last])]
        for a, b in itertools.pairwise(chain):
            self.links.append([a, b])
            self._neighbours[a].append(b)
            self._neighbours[b].append(a)

    def _add_place(self, point: complex) -> int:
        self.places.append(complex(point))
        self._neighbours.append([])
        return len(self.places) - 1
