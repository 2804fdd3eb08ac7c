"""The values of a robot that is alone: V, its seconds to go from each quantized state, and Q of each next move.

    Q(m, m′) = turn(m, m′) + cost(m′) + V(m′)        V(m) = min Q(m, ·)

V is solved by Dijkstra's algorithm, for one goal at a time and only when it is asked for.
"""

from __future__ import annotations

import cmath
import math
from collections import OrderedDict

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from caql_ros.values.travel import Travel

ON_THE_SPOT = 0.05
"""Metres within which a robot is at a point, and has no direction to it."""
_STATES_KEPT = 400_000  # Over all goals, at 16 bytes each.
_GOALS_KEPT = (12, 64)  # At least a group's, however large the floor, and at most this many however small.
_STATES_AT_A_TIME = 60_000  # Solved within one tick, which takes about 15 ms.


def solves_at_a_time(travel: Travel) -> int:
    """For how many goals a robot may solve V within one tick."""
    return max(_STATES_AT_A_TIME // max(len(travel.seconds), 1), 1)


def _keeping_right(travel: Travel, goal: complex) -> np.ndarray:
    """For each move, a gain if it leads to the right of the goal, and a loss if to the left.

    Shortest paths across a crowded hall all meet in its middle. Paths that bulge to the right go round it instead, all
    the same way, and merge where they would have met head on.
    """
    towards = goal - travel.lanes.middles
    leftwards = (travel.lanes.vectors * towards.conj()).imag / (np.abs(towards) + travel.lanes.width)
    return travel.keep_right * leftwards / travel.speed


class Costs:
    """What one robot believes that the moves of one kind of robot take and cost, and the values that follow."""

    def __init__(self, travel: Travel, seconds: np.ndarray | None = None, waits: np.ndarray | float = 0.0) -> None:
        """`seconds` is the time that each move takes, and `waits` the expected wait that it adds."""
        self.travel = travel
        seconds = travel.seconds if seconds is None else seconds
        self.array = seconds + waits
        # A memoryview reads one element several times faster than an array does, and copies nothing.
        self.seconds = seconds.data
        self._solved: OrderedDict[complex | None, Values] = OrderedDict()
        self._kept = int(np.clip(_STATES_KEPT // max(len(seconds), 1), *_GOALS_KEPT))

    def knows(self, goal: complex | None) -> bool:
        """Whether `values` would answer without solving."""
        return goal in self._solved

    def values(self, goal: complex | None) -> Values:
        """The values for a goal; None is the goal of an idle robot, for which any place will do."""
        if goal in self._solved:
            self._solved.move_to_end(goal)
        else:
            self._solved[goal] = Values(self, goal)
            if len(self._solved) > self._kept:
                self._solved.popitem(last=False)
        return self._solved[goal]


class Values:
    """V for one goal. A goal need not be a place: the robot leaves the lanes for it at one of the places round it."""

    def __init__(self, costs: Costs, goal: complex | None) -> None:
        self.travel, self.goal = costs.travel, goal
        lanes = self.travel.lanes
        cost = costs.array if goal is None else costs.array + _keeping_right(self.travel, goal)
        self.seconds, self.cost, self._unbiased = costs.seconds, cost.data, costs.array.data
        self.exits = set() if goal is None else set(lanes.places_by(goal))
        self.array = np.zeros(len(costs.array)) if goal is None else self._solve(cost)
        self.to_go = self.array.data
        """V of each move: the seconds from its end to the goal."""
        self._best: dict[int, tuple[int, float, float] | None] = {}
        self._last_leg = 0.0 if goal is None else max((abs(lanes.point[p] - goal) for p in self.exits), default=0.0)

    def bias(self, moves: list[int]) -> float:
        """The part of these moves' cost that only steers the robot to the right, and is no time."""
        return sum(self.cost[move] - self._unbiased[move] for move in moves)

    def finish(self, point: complex, heading: float) -> float:
        """The seconds of driving straight from a pose to the goal."""
        if self.goal is None or abs(self.goal - point) < ON_THE_SPOT:
            return 0.0
        leg = self.goal - point
        return abs(leg) / self.travel.speed + self.travel.turn(cmath.phase(leg) - heading)[1]

    def in_last_leg(self, point: complex) -> bool:
        """Whether a robot at `point` can drive straight to the goal."""
        if self.goal is None:
            return True
        lanes = self.travel.lanes
        near = abs(self.goal - point) <= max(self._last_leg + ON_THE_SPOT, lanes.width)
        return near and lanes.within_sight(point, self.goal)

    def best_onward(self, move: int) -> tuple[int, float, float] | None:
        """The entry of `Travel.onward` with the least Q; None where the last leg is best."""
        if move not in self._best:
            lanes, to_go, cost = self.travel.lanes, self.to_go, self.cost
            place, best = lanes.head[move], None
            least = self.finish(lanes.point[place], lanes.bearing[move]) if place in self.exits else math.inf
            for option in self.travel.onward(move):
                q = option[2] + cost[option[0]] + to_go[option[0]]
                if q < least - 1e-6:
                    best, least = option, q
            self._best[move] = best
        return self._best[move]

    def _solve(self, cost: np.ndarray) -> np.ndarray:
        lanes, turns, count = self.travel.lanes, self.travel.turns, len(cost)
        last = [leaving ^ 1 for place in sorted(self.exits) for leaving in lanes.leaving[place]]
        # SciPy takes a weight of zero for no edge.
        finishes = [self.finish(lanes.point[lanes.head[move]], lanes.bearing[move]) + 1e-9 for move in last]
        # The search runs backwards from one more state, the goal, whose row is appended.
        backwards = sparse.csr_matrix(
            (
                np.concatenate([turns.data + cost[self.travel.turned_into], finishes]),
                np.concatenate([turns.indices, np.array(last, turns.indices.dtype)]),
                np.append(turns.indptr, np.array(turns.nnz + len(last), turns.indptr.dtype)),
            ),
            (count + 1, count + 1),
        )
        return dijkstra(backwards, indices=count)[:count]
