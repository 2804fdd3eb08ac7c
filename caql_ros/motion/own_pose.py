"""Where a robot is now, from a late and noisy pose and from the commands that it has sent since."""

from __future__ import annotations

import cmath
import math
from collections import deque

from caql_ros.motion.unicycle import STOP, accelerate, wrap
from caql_ros.world.models import RobotModel

_LAGS = 9  # The delays that are considered, in ticks: up to 0.4 s.
_USUAL_LAG = 2  # Assumed until a turn has shown the real one.
_GAIN = 0.2  # The share of a pose's surprise that is believed. It cuts the noise to a third, and lags 0.2 s.
_JUMP = 0.3  # m. A pose this far from the expected one is no noise: the robot was carried, or localized anew.
_SLOW = 0.02  # The share of each tick in the averages that find the delay: they look back some 50 ticks.


class OwnPose:
    """Dead reckoning from the commands, tied to the map by the poses.

    The track of the commands is smooth and up to date, but drifts. A pose is true on average, but old. So each pose
    is compared with the track as it was then, and the difference moves and turns the whole track a little.
    """

    def __init__(self, model: RobotModel) -> None:
        self._model = model
        self.command = self.velocity = STOP
        self.point, self.heading = 0j, 0.0
        """The best estimate for this moment."""
        self.seen = -math.inf
        """When the last pose came."""
        self.reckoned = 0.0
        """Metres that the commands have driven in all."""
        self._track = deque([(0.0, 0j, 0.0)] * _LAGS, _LAGS)  # Time, point and heading, most recent first.
        self._time: float | None = None
        self._shift, self._turn = 0j, 0.0  # From the track's frame to the map.
        self._lag = _USUAL_LAG
        self._offsets, self._misfits = [0.0] * _LAGS, [0.0] * _LAGS

    @property
    def delay(self) -> float:
        """Seconds by which the poses seem to be late."""
        return self._track[0][0] - self._track[self._lag][0]

    def update(self, now: float, point: complex, heading: float) -> None:
        """Advance to `now`, and take in a pose. It is NaN if there is none."""
        if self._time is None:
            self._track.extend([(now, 0j, 0.0)] * _LAGS)
        self._reckon(now, 0.0 if self._time is None else max(now - self._time, 0.0))
        if cmath.isfinite(point) and math.isfinite(heading):
            self._correct(point, heading)
            self.seen = now
        _, on_track, turned = self._track[0]
        self.point, self.heading = self._shift + on_track * cmath.rect(1, self._turn), wrap(turned + self._turn)

    def _reckon(self, now: float, seconds: float) -> None:
        self._time = now
        speed, turn = self.velocity = accelerate(self.velocity, self.command, self._model, seconds)
        _, point, heading = self._track[0]
        self.reckoned += speed * seconds
        moved = cmath.rect(speed * seconds, heading + turn * seconds / 2)
        self._track.appendleft((now, point + moved, heading + turn * seconds))

    def _correct(self, point: complex, heading: float) -> None:
        _, on_track, turned = self._track[self._lag]
        expected = self._shift + on_track * cmath.rect(1, self._turn)
        gain = _GAIN if self.seen > -math.inf and abs(point - expected) < _JUMP else 1.0
        self._turn += gain * wrap(heading - turned - self._turn)
        self._shift = expected + gain * (point - expected) - on_track * cmath.rect(1, self._turn)
        if abs(self._track[0][2] - self._track[-1][2]) > 0.2:
            self._find_lag(heading)
        elif gain == 1 or self.velocity == STOP:
            self._offsets = [self._turn] * _LAGS

    def _find_lag(self, heading: float) -> None:
        """In a turn, the pose's heading keeps a steady offset from the track's only at the right delay."""
        for lag, (_, _, turned) in enumerate(self._track):
            surprise = wrap(heading - turned - self._offsets[lag])
            self._offsets[lag] += _SLOW * surprise
            self._misfits[lag] += _SLOW * (surprise**2 - self._misfits[lag])
        best = min(range(_LAGS), key=self._misfits.__getitem__)
        if self._misfits[best] < self._misfits[self._lag] / 2:
            self._lag = best
