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

_ROUNDED, _SETTING_OFF = math.pi / 2, math.pi / 6  # Turns that take no time: for a rolling robot, and a standing one.
_BEND = 0.3
"""Seconds charged for each radian of a turn. Teammates read a robot's intent from its heading, so of routes that are
about as quick it should keep to the straightest, and not swap them for a gain that is only noise."""

_ROOM_NEEDED = 6.0  # Squares of one lane that a driving robot keeps others out of: 2 wide and 3 long.
_MOST_BIAS = 0.4  # More would send robots round in circles.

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
        self._half_turn = math.pi / robot.model.max_turn_rate + robot.model.max_turn_rate / robot.model.max_turn_accel

        speeds = np.full(len(lanes.lengths), self.speed)
        for box, top_speed in scenario.slow_zones:
            speeds = np.where(inside(lanes.middles, box), np.minimum(speeds, top_speed), speeds)
        self.seconds: np.ndarray = lanes.lengths / speeds
        """For each move; infinite against a one-way lane."""
        for box, heading in scenario.one_way:
            against = (lanes.vectors / lanes.lengths / cmath.rect(1, heading)).real < -0.5  # Crossing it is allowed.
            self.seconds[against & inside(lanes.middles, box)] = math.inf

        crowding = (len(scenario.robots) - 1) * _ROOM_NEEDED * lanes.width**2 / scenario.free_area
        self.keep_right = min(crowding, _MOST_BIAS) * (lanes.stretch < lanes.lengths + 1e-6)
        """For each move, the seconds that a second of driving to the right is worth: none in a single lane."""

        moves, places = np.arange(len(lanes.tails)), len(lanes.places)
        ends, starts = (
            sparse.csr_matrix((np.ones(len(moves)), (moves, at)), (len(moves), places))
            for at in (lanes.heads, lanes.tails)
        )
        self.turns: sparse.csr_matrix = (starts @ ends.T).tocsr()
        """Row m holds the charge for the turn into move m, from each move that ends where it begins."""
        self.turns.sort_indices()
        self.turned_into = np.repeat(moves, np.diff(self.turns.indptr))
        """The row of each entry of `turns`."""
        angles = np.abs(np.angle(lanes.vectors[self.turned_into] / lanes.vectors[self.turns.indices]))
        self.turns.data = self._turn(angles, _ROUNDED)[1]
        self._onward: list[list[tuple[int, float, float]] | None] = [None] * len(moves)

    def turn(self, angle: float, rolling: bool = True) -> tuple[float, float]:
        """The seconds that a change of direction takes, and those that it is charged. `angle` has any size and sign."""
        return self._turn(abs(math.remainder(angle, math.tau)), _ROUNDED if rolling else _SETTING_OFF)

    def onward(self, move: int) -> list[tuple[int, float, float]]:
        """The moves that can follow this one, each with the seconds that the turn into it takes and is charged."""
        found = self._onward[move]
        if found is None:
            lanes = self.lanes
            found = self._onward[move] = [
                (after, *self.turn(lanes.bearing[after] - lanes.bearing[move]))
                for after in lanes.leaving[lanes.head[move]]
            ]
        return found

    def _turn(self, angle: Angle, free: float) -> tuple[Angle, Angle]:
        """Up to the `free` angle a turn is made while rolling. A half turn is made on the spot."""
        seconds = self._half_turn * (angle > free) * (angle - free) / (math.pi - free)
        return seconds, seconds + _BEND * angle
