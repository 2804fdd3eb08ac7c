"""Where the floor is slow, learned from how far the robot's own commands take it."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.values.travel import Travel

_STRETCH = 0.4  # m of commands between two measurements, over which 2 cm of noise is an error of a few per cent.
_STRAIGHT = 0.3  # rad. A stretch that turns more is not measured, since its chord is shorter than it is.
_PLAIN = 1.15  # Up to this pace the floor counts as ordinary, so that noise does not bend straight routes.
_SLOWEST = 10.0  # Slower than this the robot is stuck, and not on slow floor.
_PATCH = 2.0  # Lanes. A carpet is wider than one lane, so a measurement also tells of the moves this near.
_REMEMBERED = 5.0  # Measurements that a move's estimate is worth at most, so that it follows a change.
_FADES = 3600.0  # s over which a measurement fades. A robot that avoids a carpet would never see that it has gone.


class SlowFloor:
    """The pace of each move: how many times as long as on the floor plan it takes."""

    def __init__(self, travel: Travel) -> None:
        self._lanes = travel.lanes
        self.pace = np.ones(len(travel.seconds))
        self.weight = np.zeros(len(travel.seconds))
        """How many measurements each pace is worth."""
        self._start: tuple[complex, float, float] | None = None
        self._aged = math.nan

    def age(self, now: float) -> None:
        """Let what was measured fade towards the floor plan."""
        if now > self._aged:
            kept = math.exp((self._aged - now) / _FADES)
            self.pace, self.weight = 1 + kept * (self.pace - 1), kept * self.weight
        self._aged = now

    def observe(self, point: complex, heading: float, reckoned: float) -> bool:
        """Take in the robot's pose and the metres that it has commanded in all. Returns whether a cost has changed."""
        if self._start is None or abs(math.remainder(heading - self._start[1], math.tau)) > _STRAIGHT:
            self._start = point, heading, reckoned
        origin, _, before = self._start
        if reckoned - before < _STRETCH:
            return False
        self._start = point, heading, reckoned
        pace = (reckoned - before) / max(abs(point - origin), 1e-6)
        return pace < _SLOWEST and self._learn((origin + point) / 2, pace if pace > _PLAIN else 1.0)

    def _learn(self, point: complex, pace: float) -> bool:
        """The temporal-difference step, on a soft partition: each near move learns by its share of the measurement."""
        lanes = self._lanes
        links = np.array(lanes.around(point, _PATCH * lanes.width), int) - len(lanes.places)
        moves = (2 * links[links >= 0, None] + [0, 1]).ravel()
        share = np.exp(-((np.abs(lanes.middles[moves] - point) / (lanes.width / 2)) ** 2))
        self.weight[moves] = np.minimum(self.weight[moves] + share, _REMEMBERED)
        change = share / self.weight[moves] * (pace - self.pace[moves])
        self.pace[moves] += change
        return bool(np.abs(change).max(initial=0) > _PLAIN - 1)
