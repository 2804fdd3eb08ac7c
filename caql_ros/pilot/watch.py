"""What anyone can tell about the team by watching the shared poses and goals: who stands, and for how long."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from caql_ros.motion.teammates import Teammates
from caql_ros.safety.speed_limit import STALE
from caql_ros.world.plane import to_complex

_STIR = 0.04  # m. A robot that is further than this from where it stood, and than the noise explains, has moved.
_TURN = 0.5  # rad, likewise.
_ROLLING = 0.1  # m/s: half a TurtleBot's speed, and well above the noise.
AT_GOAL = 0.08
"""Metres from its goal within which a standing robot is taken to rest there."""
_BRIEF = 1.0  # s. A robot that stays at its goal for less than this was only passing through.
_ARRIVALS = 5  # The last ones, which show whether robots stay at their goals.


class Watch:
    """Updated several times a second."""

    def __init__(self, count: int, goal_tolerance: float) -> None:
        self.now = -math.inf
        self.points = np.full(count, complex(math.nan))
        """For a standing robot the mean of its poses, which has hardly any noise; else the latest."""
        self.headings = np.zeros(count)
        self.silent = np.zeros(count, bool)
        self.rolling = np.zeros(count, bool)
        self.moved = np.zeros(count)
        """When each last left the spot where it stood, or was given a new goal."""
        self.stirred = np.zeros(count)
        """The same, or when it last turned."""
        self.goals: list[complex | None] = [None] * count
        self._goal_bytes = b""
        self._goal_points = np.full(count, complex(math.nan))
        self._tolerance = goal_tolerance
        self._samples = np.zeros(count)
        self._spots, self._faced = self.points.copy(), np.zeros(count)
        self._reached = np.full(count, math.inf)
        self._stays = deque([math.inf], _ARRIVALS)

    @property
    def stay(self) -> float:
        """How long a robot is expected to stay at its goal: briefly where goals are endless, else for ever."""
        return _BRIEF if sorted(self._stays)[len(self._stays) // 2] < _BRIEF else math.inf

    def stood(self, index: int) -> float:
        """Seconds for which a robot has not left its spot."""
        return self.now - self.moved.item(index)

    def rests(self, index: int) -> bool:
        """Whether a robot is idle, or at its goal."""
        return not abs(self._goal_points.item(index) - self.points.item(index)) >= AT_GOAL

    @property
    def resting(self) -> np.ndarray:
        """`rests`, for all robots."""
        return ~(np.abs(self._goal_points - self.points) >= AT_GOAL)

    @property
    def held_up(self) -> int:
        """How many robots have somewhere to go, and are not rolling."""
        return int(np.count_nonzero(~(self.resting | self.rolling | self.silent)))

    def bound_for(self, point: complex, within: np.ndarray) -> list[int]:
        """The robots whose goals are nearer to a point than `within` (N,), and that are not silent."""
        return np.flatnonzero((np.abs(self._goal_points - point) < within - 1e-6) & ~self.silent).tolist()

    def read_goals(self, now: float, goals: np.ndarray) -> list[int]:
        """Take in the goals (N, 2). Returns the robots whose goal is new."""
        if (given := goals.tobytes()) == self._goal_bytes:
            return []
        self._goal_bytes, points = given, np.where(np.isfinite(goals).all(1), to_complex(goals), math.nan)
        changed = np.flatnonzero((points != self._goal_points) & ~(np.isnan(points) & np.isnan(self._goal_points)))
        for k in changed.tolist():
            # A goal counts as reached within its tolerance, which a late view may not show yet.
            if abs(self._goal_points[k] - self.points[k]) < 2 * self._tolerance:
                self._stays.append(max(now - self._reached[k], 0.0))
            self.goals[k] = None if np.isnan(points[k]) else complex(points[k])
        self._goal_points, self._reached[changed] = points, math.inf
        self.moved[changed] = self.stirred[changed] = now
        return changed.tolist()

    def update(self, now: float, team: Teammates) -> None:
        """Take in the smoothed poses."""
        self.now, self.headings, self.silent = now, team.headings, team.silent_for > STALE
        self.rolling = np.abs(team.velocities) > _ROLLING
        moved = ~(np.abs(team.points - self._spots) <= _STIR + 3 * team.error)
        stirred = moved | (np.cos(team.headings - self._faced) < math.cos(_TURN))
        self.moved[moved], self.stirred[stirred], self._faced[stirred] = now, now, team.headings[stirred]
        self._spots[moved] = team.points[moved]
        # For the first second a robot may still be rolling to its stop, so those poses stay out of the mean.
        self._samples = np.where(now - self.moved > 1, self._samples + 1, 1)
        self.points = np.where(
            self._samples > 1, self.points + (team.points - self.points) / self._samples, team.points
        )
        there = np.abs(self._goal_points - self.points) < self._tolerance
        self._reached[there] = np.minimum(self._reached[there], now)
        if (now - self._reached[there] > _BRIEF).sum() > len(there) / 2:
            self._stays.append(math.inf)
