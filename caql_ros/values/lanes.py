"""The quantized floor of one size of robot: places, and the directed moves between them.

A robot's quantized state is the move that it is on, which gives both its place and its heading.
"""

from __future__ import annotations

import cmath
import math
from array import array
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from caql_ros.values.lane_grid import lane_grid
from caql_ros.values.lane_lines import SPARE
from caql_ros.values.passages import Passages
from caql_ros.world.floor import Floor
from caql_ros.world.plane import nearest_on_segment, to_rows
from caql_ros.world.walls import Walls

COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")
_SQUARE = 0.1  # m. What lies near a square of this width is looked up once.
_SQUARES_KEPT = 4096  # About 1.5 MB for each kind of look-up, however long a robot drives.
_BESIDE = 0.4  # Lanes within which a link is always near enough to join. The next lane over never is.
_GRAZE = 0.8  # The share of its clearance that a robot keeps on its way between a lane and a point beside it.

_built: WeakKeyDictionary[Floor, dict[tuple[float, int], Lanes]] = WeakKeyDictionary()


def lanes_of(floor: Floor, clearance: float, moves: int = 4) -> Lanes:
    """The lanes for robots that keep `clearance`. They follow from the floor plan alone, so robots share them."""
    built = _built.setdefault(floor, {})
    if (clearance, moves) not in built:
        built[clearance, moves] = Lanes(floor, clearance, moves)
    return built[clearance, moves]


class Lanes:
    """Places and moves, in the map's frame. Moves 2k and 2k + 1 are the two directions of link k.

    A *checkpoint* is a place or the middle of a link: place p is checkpoint p, and link k is checkpoint P + k. No two
    that follow each other are further apart than a robot is wide, so robots cannot meet unnoticed between them.
    """

    def __init__(self, floor: Floor, clearance: float, moves: int) -> None:
        self.clearance, self.width = clearance, 2 * clearance * SPARE
        self.walls = Walls(floor, clearance * SPARE)
        self._yaw = floor.yaw
        whole = Passages(floor.aligned, clearance, *lane_grid(floor.aligned, clearance, moves))
        to_map = cmath.rect(1, floor.yaw)
        self.too_tight = [gap * to_map for gap in whole.too_tight]
        self.places = np.array(whole.places, complex) * to_map
        links = np.array(whole.links, int).reshape(-1, 2)
        self.tails, self.heads = links.ravel(), links[:, ::-1].ravel()
        self.vectors = self.places[self.heads] - self.places[self.tails]
        self.lengths = np.abs(self.vectors)
        self.middles = self.places[self.tails] + self.vectors / 2
        self.graph = sparse.csr_matrix((self.lengths, (self.tails, self.heads)), (len(self.places),) * 2)
        self.regions: np.ndarray = connected_components(self.graph)[1] if len(self.places) else np.empty(0, int)
        """For each place, the number of the connected floor that it is part of."""
        self.checkpoints = np.r_[self.places, self.middles[::2]]
        self.place_tree, self.checkpoint_tree = cKDTree(to_rows(self.places)), cKDTree(to_rows(self.checkpoints))

        # The searches read these one at a time, which is several times quicker from lists than from arrays.
        self.point: list[complex] = self.checkpoints.tolist()
        self.tail: list[int] = self.tails.tolist()
        self.head: list[int] = self.heads.tolist()
        self.middle: list[int] = (len(self.places) + np.arange(len(self.tails)) // 2).tolist()
        self.bearing: list[float] = np.angle(self.vectors).tolist()
        self.leaving: list[list[int]] = [[] for _ in self.places]
        for move, tail in enumerate(self.tail):
            self.leaving[tail].append(move)

        degree = np.bincount(self.tails, minlength=len(self.places))
        self.in_single_lane: list[bool] = (degree[self.heads] <= 2).tolist()
        """For each move, whether it ends where there is no room to step aside."""
        stretches = self._stretches(degree)
        self.stretch: np.ndarray = np.bincount(stretches, self.lengths[::2])[stretches].repeat(2)
        """For each move, the metres between the nearest places behind and ahead where there is room to step aside."""
        self.single_lane_of = -1 - np.arange(len(self.places))
        """For each place, a number that it shares with the other places of the same single lane, if it is in one."""
        self.single_lane_of[self.heads[degree[self.heads] <= 2]] = stretches.repeat(2)[degree[self.heads] <= 2]
        self._near_square = lru_cache(_SQUARES_KEPT)(self._look_up)
        self._moves_near_square = lru_cache(_SQUARES_KEPT)(self._look_up_moves)

    def name(self, direction: complex) -> str:
        """The compass point of the floor's axes that is nearest to a direction."""
        return COMPASS[round((cmath.phase(direction) - self._yaw) / (math.pi / 4)) % 8]

    def around(self, point: complex, radius: float) -> list[int]:
        """The checkpoints within `radius` of a point."""
        near = self._near_square(round(point.real / _SQUARE), round(point.imag / _SQUARE), math.ceil(radius / _SQUARE))
        points = self.point
        return [checkpoint for checkpoint in near if abs(points[checkpoint] - point) < radius]

    def moves_at(self, point: complex) -> list[int]:
        """The moves that a robot at `point` can be said to be on, or can join at once."""
        return self._moves_near_square(round(2 * point.real / _SQUARE), round(2 * point.imag / _SQUARE))

    def places_by(self, point: complex) -> list[int]:
        """The places round a point from which a robot can drive straight to it, nearest first."""
        if not len(self.places):
            return []
        distances, places = self.place_tree.query((point.real, point.imag), 8, distance_upper_bound=3 * self.width)
        seen = [
            (distance, place)
            for distance, place in zip(distances.tolist(), places.tolist(), strict=True)
            if distance < math.inf and self.within_sight(self.point[place], point)
        ]
        return [place for distance, place in seen if distance <= seen[0][0] + self.width / 2]

    def within_sight(self, start: complex, end: complex) -> bool:
        """Whether a robot can drive straight between two points near each other."""
        return self.walls.clear(start, end, _GRAZE * self.clearance)

    def _look_up(self, column: int, row: int, squares: int) -> array[int]:
        near = self.checkpoint_tree.query_ball_point((column * _SQUARE, row * _SQUARE), (squares + 0.71) * _SQUARE)
        return array("i", near)  # A tenth of a list's size.

    def _look_up_moves(self, column: int, row: int) -> list[int]:
        point = complex(column, row) * _SQUARE / 2
        links = {move // 2 for place in self.places_by(point) for move in self.leaving[place]}
        gaps = {}
        for link in sorted(links):
            nearest = nearest_on_segment(point, self.point[self.tail[2 * link]], self.point[self.head[2 * link]])
            if self.within_sight(point, nearest):
                gaps[link] = abs(nearest - point)
        # A robot that rounds a corner, or stands between two lanes, is on more than one link.
        limit = max(min(gaps.values(), default=0.0) + self.width / 4, _BESIDE * self.width)
        return [2 * link + way for link, gap in gaps.items() if gap <= limit for way in (0, 1)]

    def _stretches(self, degree: np.ndarray) -> np.ndarray:
        """For each link, a number that it shares with those that follow on from it with no turning off."""
        if not len(self.tails):
            return np.empty(0, int)
        inner = np.flatnonzero(degree[self.tails] == 2)
        meeting = sparse.csr_matrix(
            (np.ones(len(inner)), (inner // 2, self.tails[inner])), (len(self.tails) // 2, len(self.places))
        )
        return connected_components(meeting @ meeting.T)[1]
