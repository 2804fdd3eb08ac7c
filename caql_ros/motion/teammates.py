"""Where the team's robots are and how they move, smoothed from the shared poses."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.motion.own_pose import JUMP, REPEATS, SLOW
from caql_ros.motion.unicycle import TICK
from caql_ros.world.plane import to_complex

# An alpha-beta filter with these gains halves the noise, and is at most 0.1 s behind a robot that starts or stops.
_POINT_GAIN, _VELOCITY_GAIN = 0.3, 0.05
SMOOTHING_LAG = 0.1
"""Seconds."""
_COASTS = 0.22  # s for which a robot without a pose is taken to drive on: four ticks. After that it has stopped.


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
        self._time = math.nan
        self._given, self._changed = self.points.copy(), np.zeros(count)  # Each one's last pose, and when it was new.
        self._ticks = 0  # Those that have measured the noise.
        self._all_fresh = False
        self._surprise = 0.0  # Mean of the squared distance between a pose and the expected one.

    @property
    def error(self) -> float:
        """The standard deviation of a smoothed point along any one direction, in metres."""
        # A surprise has two axes and a fifth more variance than the pose has. Smoothing leaves a quarter of that.
        return math.sqrt(self._surprise / 2 / 1.2 / 4)

    def unheard_for(self, index: int) -> float:
        """Seconds without news of a robot: it is silent, or the link may be repeating its last pose."""
        silent, unchanged = self.silent_for.item(index), self._time - self._changed.item(index)
        return max(unchanged, silent) if unchanged - silent < REPEATS else silent

    def update(self, now: float, poses: np.ndarray) -> None:
        """Take in the shared poses (N, 3)."""
        seconds, self._time = now - self._time if now > self._time else 0.0, now
        seen = to_complex(poses)
        if self._all_fresh and 0 < seconds < _COASTS and np.isfinite(poses).all():  # The usual case, kept quick.
            expected = self.points + self.velocities * seconds
            surprise = seen - expected
            squared = np.vdot(surprise, surprise).real
            if squared < JUMP**2:
                self._changed[seen != self._given], self._given = now, seen.copy()
                self._smooth(expected, surprise, squared / len(seen), seconds)
                self.headings = poses[:, 2].copy()
                return
        self._update_each(seen, poses, seconds)

    def _smooth(self, expected: np.ndarray, surprise: np.ndarray, mean_square: float, seconds: float) -> None:
        self.points = expected + _POINT_GAIN * surprise
        # Poses that come in a burst say no more about the velocity than those of the usual tick.
        self.velocities += _VELOCITY_GAIN / max(seconds, TICK) * surprise
        self._ticks += bool(mean_square)
        self._surprise += max(SLOW, 1 / max(self._ticks, 1)) * (mean_square - self._surprise)

    def _update_each(self, seen: np.ndarray, poses: np.ndarray, seconds: float) -> None:
        fresh = np.isfinite(poses).all(1)
        self.gone = np.isinf(poses[:, 0]) | (self.gone & ~fresh)
        self.points[self.gone] = math.nan
        new = fresh & (seen != self._given)
        self._changed[new], self._given[new] = self._time, seen[new]
        lost = self.silent_for + seconds > _COASTS
        self.velocities[lost] = 0
        expected = self.points + self.velocities * seconds
        surprise = np.where(fresh, seen, expected) - expected
        followed = fresh & (np.abs(surprise) < JUMP) & ~lost
        surprise[~followed] = 0
        mean_square = np.vdot(surprise, surprise).real / followed.sum() if followed.any() else self._surprise
        self._smooth(expected, surprise, mean_square, seconds)
        anew = fresh & ~followed
        self.points[anew], self.velocities[anew] = seen[anew], 0
        self.headings = np.where(fresh, poses[:, 2], self.headings)
        self.silent_for = np.where(fresh, 0.0, self.silent_for + seconds)
        self.unplaced = bool((np.isnan(self.points) & ~self.gone).any())
        self._all_fresh = bool(fresh.all())
