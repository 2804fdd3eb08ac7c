"""Where each robot is bound: laps between start and goal, patrols, and goals given while the team runs."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from caql_ros.control.messages import Point
from caql_ros.errors import InputError
from caql_ros.world.scenario import Scenario

PATCH = 0.3  # m. A robot makes progress when it enters a square of this size that is new on the way to its goal.


class Itinerary:
    """A lap is over when the robots without stations are at their goals together, and the others have gone round."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.lap = 0
        self.goals: list[Point] = [tuple(map(float, (r.stations or [r.goal])[0])) for r in scenario.robots]
        self.idle_steps = 0  # Since a robot that the lap waits for made progress.
        self._origins: list[Point] = [tuple(map(float, robot.start)) for robot in scenario.robots]
        self._visits = [0] * len(self.goals)  # Stations that each robot has served.
        self._arrived: dict[int, float] = {}
        self._detours: set[int] = set()
        self._covered: list[set[tuple[int, int]]] = [set() for _ in self.goals]

    def retarget(self, index: int, goal: Point) -> None:
        """Replace a robot's goal. A patrol goes on from there. Raises `InputError` for a goal that it cannot take."""
        if not all(map(math.isfinite, goal)):
            raise InputError("it is not a finite point")
        self.scenario.check_spot(index, goal)
        robots = self.scenario.robots
        for k, other in enumerate(robots):
            apart = other.clearance + robots[index].clearance
            if k != index and not other.stations and math.dist(goal, self.goals[k]) < apart:
                raise InputError(f"it is within {apart:.2f} m of {other.name}'s goal")
        self._detours.add(index)
        self._send(index, goal)

    def update(self, positions: np.ndarray, active: Sequence[bool], now: float) -> None:
        """Move the goals on, after a step that ended at `positions`."""
        home = self._home(positions)
        robots = [(k, robot) for k, robot in enumerate(self.scenario.robots) if active[k]]
        self.idle_steps += 1
        for k, robot in robots:
            patch = (int(positions[k, 0] // PATCH), int(positions[k, 1] // PATCH))
            if (patch not in self._covered[k] or k in self._arrived) and not self._gone_round(k):
                self._covered[k].add(patch)
                self.idle_steps = 0
            if robot.stations and home[k]:
                self._arrived.setdefault(k, now)
            if k in self._arrived and now - self._arrived[k] >= robot.dwell:
                self._visits[k] += k not in self._detours
                self._detours.discard(k)
                self._send(k, robot.stations[self._visits[k] % len(robot.stations)])
        if all(self._gone_round(k) if robot.stations else home[k] for k, robot in robots):
            self.lap += 1
            for k, robot in enumerate(self.scenario.robots):
                if not robot.stations:
                    origin, self._origins[k] = self._origins[k], self.goals[k]
                    self._send(k, origin)

    def stuck(self, positions: np.ndarray, active: Sequence[bool]) -> str:
        """Names the robots that are not at their goals, and where they are."""
        return "; ".join(
            f"{self.scenario.names[k]} is at ({positions[k, 0]:.2f}, {positions[k, 1]:.2f}), "
            f"bound for ({self.goals[k][0]:.2f}, {self.goals[k][1]:.2f})"
            for k in np.flatnonzero(~self._home(positions) & active)
        )

    def _gone_round(self, index: int) -> bool:
        return self._visits[index] >= (self.lap + 1) * len(self.scenario.robots[index].stations) > 0

    def _home(self, positions: np.ndarray) -> np.ndarray:
        return self.scenario.at_goal(positions, np.array(self.goals))

    def _send(self, index: int, goal: Point) -> None:
        self.goals[index] = tuple(map(float, goal))
        self._arrived.pop(index, None)
        self._covered[index].clear()
