"""A jam as a sliding puzzle: a few robots, the places round them, and which moves each robot is in the way of.

It is built from shared facts alone: the floor plan, the goals, and the places nearest to robots that stand still. So
every robot of the jam builds the same puzzle, whatever it has learned.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import dijkstra

from caql_ros.values.lanes import Lanes
from caql_ros.values.plan import PASSING
from caql_ros.values.solo import ON_THE_SPOT, Values
from caql_ros.world.plane import segment_distances

UNIT = 0.1
"""Metres. Lengths are whole numbers of these, so that every computer finds exactly the same solution."""
_REACHES = (40.0, 20.0, 12.0, 8.0, 6.0, 4.5, 3.0)  # In lanes from the robots: the sizes that a puzzle may have.
_DETOUR = 1e3  # s. A move that costs more than this is through a keep-out area.


class Piece(NamedTuple):
    """A robot of the jam. `values` are those of the floor plan, with nothing learned."""

    robot: int
    point: complex
    values: Values


class Puzzle:
    """Spots are numbered from 0. A spot is a place, a goal between places, or *away*: gone on towards a far goal."""

    def __init__(self, pieces: Sequence[Piece], obstacles: Sequence[tuple[complex, float]], most_spots: int) -> None:
        """`obstacles` are robots that will not move, each a point and a clearance."""
        self.pieces = pieces
        self.points: list[complex] = []
        self._clearances: list[float] = []
        self._steps: dict[tuple[int, int], float] = {}
        self._spot: dict[tuple[Lanes, int], int] = {}
        self.whole = True
        """Whether it holds all the floor that its robots can reach."""
        self._add_places(most_spots)
        self._home = [self._add_goal(piece) for piece in pieces]
        self.starts = self._assign_starts()
        self.goals = [self._goal_spots(number) for number in range(len(pieces))]
        """For each robot, the spots at which it is done."""
        self._tabulate(obstacles)

    def _add_spot(self, point: complex, clearance: float) -> int:
        self.points.append(point)
        self._clearances.append(clearance)
        return len(self.points) - 1

    def _add_places(self, most: int) -> None:
        """The places within the longest reach of the robots that gives no more than `most`."""
        kinds = {piece.values.travel.lanes: piece.values for piece in self.pieces}
        distances = {}
        for lanes in kinds:
            nearest = [lanes.places_by(p.point)[:1] for p in self.pieces if p.values.travel.lanes is lanes]
            sources = [place for found in nearest for place in found]
            distances[lanes] = dijkstra(lanes.graph, indices=sources, min_only=True) / lanes.width
        reach = next(
            (r for r in (np.inf, *_REACHES) if sum(int((d < r).sum()) for d in distances.values()) <= most),
            _REACHES[-1],
        )
        for lanes, values in kinds.items():
            self.whole &= not ((distances[lanes] >= reach) & np.isfinite(distances[lanes])).any()
            places = np.flatnonzero(distances[lanes] < reach).tolist()
            for place in places:
                self._spot[lanes, place] = self._add_spot(lanes.point[place], lanes.clearance)
            for move in (move for place in places for move in lanes.leaving[place]):
                if (lanes, lanes.head[move]) in self._spot and values.cost[move] < _DETOUR:
                    ends = self._spot[lanes, lanes.tail[move]], self._spot[lanes, lanes.head[move]]
                    self._steps[ends] = lanes.lengths.item(move)

    def _add_goal(self, piece: Piece) -> int | None:
        """The spot of a robot's goal, if that is within the puzzle."""
        lanes, goal = piece.values.travel.lanes, piece.values.goal
        exits = [self._spot[lanes, place] for place in sorted(piece.values.exits) if (lanes, place) in self._spot]
        if goal is None or not exits:
            return None
        for spot in exits:
            if abs(self.points[spot] - goal) < ON_THE_SPOT:
                return spot
        home = self._add_spot(goal, lanes.clearance)
        for spot in exits:
            self._steps[spot, home] = self._steps[home, spot] = abs(self.points[spot] - goal)
        return home

    def _assign_starts(self) -> list[int]:
        """A spot for each robot, clear of the others' spots. The least sum of squares keeps robots in their order."""
        points, clearances = np.array(self.points), np.array(self._clearances)
        squares = np.full((len(self.pieces), len(points)), 1e6)
        for number, piece in enumerate(self.pieces):
            lanes, home = piece.values.travel.lanes, self._home[number]
            near = [place for place in lanes.around(piece.point, 2.5 * lanes.width) if (lanes, place) in self._spot]
            for spot in [self._spot[lanes, place] for place in near] + ([] if home is None else [home]):
                gap = abs(self.points[spot] - piece.point)
                if gap < 2.5 * lanes.width and lanes.within_sight(piece.point, points.item(spot)):
                    squares[number, spot] = gap**2
        for _ in range(4 * len(self.pieces)):
            spots = linear_sum_assignment(squares)[1]
            apart = PASSING * (clearances[spots, None] + clearances[spots])
            crowded = np.argwhere(np.triu(np.abs(points[spots, None] - points[spots]) < apart, 1))
            if not len(crowded):
                break
            # Of two that are too near, the one that has further to go takes another spot.
            number = max(crowded[0], key=lambda k: round(squares[k, spots[k]], 2))
            squares[number, spots[number]] = 1e6
        return spots.tolist()

    def _goal_spots(self, number: int) -> list[int]:
        """Its goal; or away, if its way there leaves the puzzle; or any spot, if it is idle or has no way."""
        values, start, home = self.pieces[number].values, self.starts[number], self._home[number]
        lanes = values.travel.lanes
        if home == start:
            return [start]
        place = lanes.places_by(self.points[start])[0]
        move = min(lanes.leaving[place], key=lambda m: values.cost[m] + values.to_go[m], default=None)
        if values.goal is None or move is None or not values.cost[move] + values.to_go[move] < _DETOUR:
            return list(range(len(self.points)))
        while (lanes, lanes.head[move]) in self._spot:
            onward = values.best_onward(move)
            if home is not None and (onward is None or place in values.exits):
                return [home]
            assert onward is not None
            move = onward[0]
        away = self._add_spot(lanes.point[lanes.head[move]], -np.inf)
        self._steps[self._spot[lanes, lanes.tail[move]], away] = lanes.lengths.item(move)
        return [away]

    def _tabulate(self, obstacles: Sequence[tuple[complex, float]]) -> None:
        points, self.clearances = np.array(self.points), np.array(self._clearances)
        tails, heads = np.array(sorted(self._steps), int).reshape(-1, 2).T
        clear = np.ones(len(tails), bool)
        for point, clearance in obstacles:
            clear &= (
                segment_distances(np.array(point), points[tails], points[heads]) >= clearance + self.clearances[tails]
            )
        self.tails, self.heads = tails[clear], heads[clear]
        """The two spots of each step."""
        self.lengths = np.maximum(np.round(np.abs(points[self.heads] - points[self.tails]) / UNIT), 1).astype(int)
        gaps = segment_distances(points, points[self.tails, None], points[self.heads, None])
        self.blocks = gaps < PASSING * (self.clearances[self.tails, None] + self.clearances)
        """(steps, spots): whether a robot on the spot is in the way of the step."""
