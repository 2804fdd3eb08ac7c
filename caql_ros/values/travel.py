"""How long one kind of robot takes over its lanes by the floor plan: the prior that experience corrects."""

from __future__ import annotations

import cmath
import math
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from caql_ros.values.lanes import lanes_of
from caql_ros.world.plane import inside
from caql_ros.world.scenario import Scenario

Angle = TypeVar("Angle", float, np.ndarray)

_built: WeakKeyDictionary[Scenario, dict[tuple[float, ...], Travel]] = WeakKeyDictionary()


def travel_of(scenario: Scenario, index: int) -> Travel:
    """The travel times of one robot. Robots of one size and speed share them."""
    robot, built = scenario.robots[index], _built.setdefault(scenario, {})
    kind = (robot.clearance, robot.model.max_speed, robot.model.max_turn_rate, robot.model.max_turn_accel)
    if kind not in built:
        built[kind] = Travel(scenario, index)
    return built[kind]


class Travel:
    """The seconds of every move, and of every turn from one move into the next."""

    def __init__(self, scenario: Scenario, index: int) -> None:
        robot = scenario.robots[index]
        self.lanes = lanes = lanes_of(scenario.floor, robot.clearance, scenario.moves)
        self.speed = robot.model.max_speed
        self._turn_rate = robot.model.max_turn_rate
        self._spin_up = robot.model.max_turn_rate / robot.model.max_turn_accel

        speeds = np.full(len(lanes.lengths), self.speed)
        for box, top_speed in scenario.slow_zones:
            speeds = np.where(inside(lanes.middles, box), np.minimum(speeds, top_speed), speeds)
        self.seconds: np.ndarray = lanes.lengths / speeds
        """For each move; infinite against a one-way lane."""
        for box, heading in scenario.one_way:
            against = (lanes.vectors / lanes.lengths / cmath.rect(1, heading)).real < -0.5  # Crossing it is allowed.
            self.seconds[against & inside(lanes.middles, box)] = math.inf

        moves, places = np.arange(len(lanes.tails)), len(lanes.places)
        ends, starts = (
            sparse.csr_matrix((np.ones(len(moves)), (moves, at)), (len(moves), places))
            for at in (lanes.heads, lanes.tails)
        )
        self.turns: sparse.csr_matrix = (starts @ ends.T).tocsr()
        """Row m holds the seconds of the turn into move m, from each move that ends where it begins."""
        self.turns.sort_indices()
        self.turned_into = np.repeat(moves, np.diff(self.turns.indptr))
        """The row of each entry of `turns`."""
        angles = np.abs(np.angle(lanes.vectors[self.turned_into] / lanes.vectors[self.turns.indices]))
        self.turns.data = self._turn_seconds(angles)
        self._onward: list[list[tuple[int, float]] | None] = [None] * len(moves)

    def turn_seconds(self, angle: float) -> float:
        """The time lost by changing direction through `angle`, of any size and sign."""
        return self._turn_seconds(abs(math.remainder(angle, math.tau)))

    def onward(self, move: int) -> list[tuple[int, float]]:
        """The moves that can follow this one, each with the seconds of the turn into it."""
        found = self._onward[move]
        if found is None:
            lanes = self.lanes
            found = self._onward[move] = [
                (after, self.turn_seconds(lanes.bearing[after] - lanes.bearing[move]))
                for after in lanes.leaving[lanes.head[move]]
            ]
        return found

    def _turn_seconds(self, angle: Angle) -> Angle:
        # A half turn is made on the spot. The gentler a turn, the more of it is made while rolling on.
        return (angle / self._turn_rate + self._spin_up) * angle / math.pi
