"""Where the team's robots are and how they move, smoothed from the shared poses."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.world.plane import to_complex

# An alpha-beta filter with these gains halves the noise, and is at most 0.1 s behind a robot that starts or stops.
_POINT_GAIN, _VELOCITY_GAIN = 0.3, 0.05
SMOOTHING_LAG = 0.1
"""Seconds."""
_JUMP = 0.3  # m. A pose this far from the expected one is no noise.
_SLOW = 0.02  # The share of each tick in the estimate of the noise.


class Teammates:
    """Every robot's row, this robot's included. A row of NaN is stale, and one of infinities has left the floor."""

    def __init__(self, count: int) -> None:
        self.points = np.full(count, complex(math.nan))
        """Where each was last seen; NaN for one that has never been, or has left."""
        self.velocities = np.zeros(count, complex)
        self.headings = np.zeros(count)
        self.silent_for = np.zeros(count)
        """Seconds since each was seen."""
        self.gone = np.zeros(count, bool)
        self.unplaced = True
        """Whether some robot is on the floor, and has never been seen."""
        self._time: float | None = None
        self._all_fresh = False
        self._surprise = 0.0  # Mean of the squared distance between a pose and the expected one.

    @property
    def error(self) -> float:
        """The standard deviation of a smoothed point along any one direction, in metres."""
        # A surprise has two axes and a fifth more variance than the pose has. Smoothing leaves a quarter of that.
        return math.sqrt(self._surprise / 2 / 1.2 / 4)

    def update(self, now: float, poses: np.ndarray) -> None:
        """Take in the shared poses (N, 3)."""
        seconds, self._time = 0.0 if self._time is None else max(now - self._time, 0.0), now
        seen = to_complex(poses)
        if self._all_fresh and seconds and math.isfinite(poses.sum()):  # The usual case, in the fewest operations.
            expected = self.points + self.velocities * seconds
            surprise = seen - expected
            squared = np.vdot(surprise, surprise).real
            if squared < _JUMP**2:
                self._smooth(expected, surprise, squared / len(seen), seconds)
                self.headings = poses[:, 2].copy()
                return
        self._update_each(seen, poses, seconds)

    def _smooth(self, expected: np.ndarray, surprise: np.ndarray, mean_square: float, seconds: float) -> None:
        self.points = expected + _POINT_GAIN * surprise
        # Poses that come in a burst say no more about the velocity than those of the usual tick.
        self.velocities += _VELOCITY_GAIN / max(seconds, 0.05) * surprise
        self._surprise += _SLOW * (mean_square - self._surprise)

    def _update_each(self, seen: np.ndarray, poses: np.ndarray, seconds: float) -> None:
        fresh = np.isfinite(poses).all(1)
        self.gone = np.isinf(poses[:, 0]) | (self.gone & ~fresh)
        self.points[self.gone] = math.nan
        # A robot that has missed a pose or two drives on. One that stays silent has stopped.
        self.velocities[self.silent_for > 2 * SMOOTHING_LAG] = 0
        expected = self.points + self.velocities * seconds
        surprise = np.where(fresh, seen, expected) - expected
        followed = fresh & (np.abs(surprise) < _JUMP) & (self.silent_for <= 2 * SMOOTHING_LAG)
        surprise[~followed] = 0
        mean_square = np.vdot(surprise, surprise).real / followed.sum() if followed.any() else self._surprise
        self._smooth(expected, surprise, mean_square, seconds)
        anew = fresh & ~followed
        self.points[anew], self.velocities[anew] = seen[anew], 0
        self.headings = np.where(fresh, poses[:, 2], self.headings)
        self.silent_for = np.where(fresh, 0.0, self.silent_for + seconds)
        self.unplaced = bool((np.isnan(self.points) & ~self.gone).any())
        self._all_fresh = bool(fresh.all())
