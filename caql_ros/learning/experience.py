"""One robot's costs of moves: the floor plan, corrected by what it has seen and done."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.learning.blockages import LONG_STAY, Blockages
from caql_ros.learning.slow_floor import SlowFloor
from caql_ros.learning.traffic import Traffic
from caql_ros.values.solo import Costs
from caql_ros.values.travel import Travel, travel_of
from caql_ros.world.plane import inside
from caql_ros.world.scenario import Scenario

CLOSED = 1e5
"""Seconds that a move in a keep-out area costs. It is finite so that a robot which is inside one can leave."""
_SOONEST = 0.5  # s between two solves of the values, when something has changed.
_ROUTINE = 30.0  # s between two solves that only take in the slow drift of the traffic.


class Experience:
    """With `learn` off it still sees what blocks its way now, but keeps nothing that it could use another time."""

    def __init__(self, scenario: Scenario, index: int, learn: bool) -> None:
        self._scenario, self.learn = scenario, learn
        self.travel = travel = travel_of(scenario, index)
        self.traffic = Traffic(travel, len(scenario.robots))
        self.slow_floor = SlowFloor(travel)
        self.blockages = Blockages(travel, learn)
        self.keep_out = np.empty((0, 4))
        self.costs = Costs(travel)
        """For this robot, and for those of its kind."""
        self.obstructed = np.zeros(len(travel.seconds))
        """The part of each move's cost that is a wait for something in the way, or a keep-out area."""
        self.changed = False
        """Set this when the costs should be worked out again soon."""
        self._stranded: dict[int, complex] = {}
        self._stranded_on: dict[int, int] = {}  # By move.
        self._priors: dict[Travel, Costs] = {}
        self._solved = -math.inf

    def costs_of(self, index: int) -> Costs:
        """What a teammate is taken to believe: the same as this robot, unless it is of another kind."""
        travel = travel_of(self._scenario, index)
        return self.costs if travel is self.travel else self.prior(travel)

    def prior(self, travel: Travel) -> Costs:
        """The costs that follow from what all robots are told: the floor plan and the keep-out areas."""
        if travel not in self._priors:
            self._priors[travel] = Costs(travel, waits=self._kept_out(travel))
        return self._priors[travel]

    def set_keep_out(self, boxes: np.ndarray) -> None:
        """Replace the keep-out areas (B, 4)."""
        if not np.array_equal(boxes, self.keep_out):
            self.keep_out, self._priors, self.changed, self._solved = boxes, {}, True, -math.inf

    def set_stranded(self, robots: dict[int, complex]) -> None:
        """Treat these teammates as things in the way, since they will not move."""
        if robots.keys() != self._stranded.keys():
            self._stranded, self.changed = robots, True

    def begin_trip(self, now: float) -> None:
        """The robot has a new goal. One that does not learn keeps nothing of the last trip."""
        if not self.learn:
            self.blockages.forget_unseen(now)
            self.changed, self._solved = True, -math.inf

    def kept_out(self, point: complex) -> bool:
        """Whether a robot at this point is in a keep-out area."""
        return any(inside(np.array(point), box, self.travel.lanes.clearance / 2) for box in self.keep_out)

    def what_stands_on(self, move: int, now: float) -> str:
        """What is in the way of a move at this moment, in words; "" if nothing is."""
        if move in self._stranded_on:
            return f"{self._scenario.names[self._stranded_on[move]]} stands in its way, and does not move"
        return "something that is not on the map stands in its way" if self.blockages.in_sight(move, now) else ""

    def refresh(self, now: float) -> bool:
        """Work out the costs again if it is time. Returns whether they are new."""
        if now - self._solved < (_SOONEST if self.changed else _ROUTINE):
            return False
        self._solved, self.changed = now, False
        self.slow_floor.age(now)
        self.obstructed = self.blockages.waits(now) + self._kept_out(self.travel)
        self._stranded_on = {}
        for index, point in self._stranded.items():
            moves, _ = self.blockages.covered(np.array([point]), self._scenario.robots[index].clearance)
            self.obstructed[moves] += LONG_STAY
            self._stranded_on |= dict.fromkeys(moves.tolist(), index)
        seconds, waits = self.travel.seconds * self.slow_floor.pace, self.obstructed + self.traffic.waits()
        if np.array_equal(seconds + waits, self.costs.array):
            return False
        self.costs = Costs(self.travel, seconds, waits)
        return True

    def _kept_out(self, travel: Travel) -> np.ndarray:
        lanes, closed = travel.lanes, np.zeros(len(travel.seconds), bool)
        for box in self.keep_out:
            for points in (lanes.middles, lanes.places[lanes.heads]):
                closed |= inside(points, box, lanes.clearance)
        return closed * CLOSED
