"""Where a robot is now, from a late and noisy pose and from the commands that it has sent since."""

from __future__ import annotations

import cmath
import math
from collections import deque

from caql_ros.motion.unicycle import STOP, TICK, accelerate, wrap
from caql_ros.world.models import RobotModel

REPEATS = 0.35
"""Seconds for which a link may repeat a pose in place of lost ones. One that stays the same for longer is a fact."""
JUMP = 0.3
"""Metres. A pose this far from the expected one is no noise: the robot was carried, or localized anew."""
SLOW = 0.02
"""The share of each pose in the averages that measure a link: they look back some 50 poses."""
_DELAYS = [ticks * TICK for ticks in range(9)]  # Those that are considered: up to 0.4 s.
_USUAL = 2  # The one that is assumed until a turn has shown the real one.
_CALLS_KEPT = 48  # Enough for the longest delay, at five times the usual rate.
_GAIN = 0.2  # The share of a pose's surprise that is believed. It cuts the noise to a third, and lags 0.2 s.
_TURNING = 0.2  # rad within the longest delay, which is enough to tell one delay from another.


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
        self.stale_for = math.inf
        """Seconds since the last pose that was believed; 0 while there is one."""
        self.interval = TICK
        """The longest of the recent times between two calls, which is how long a command may stay in force."""
        self.reckoned = 0.0
        """Metres that the commands have driven in all."""
        self._track: deque[tuple[float, complex, float]] = deque(maxlen=_CALLS_KEPT)  # Time, point and heading.
        self._shift, self._turn = 0j, 0.0  # From the track's frame to the map.
        self._pose, self._changed, self._believed = (0j, math.nan), -math.inf, -math.inf
        self._poses = 0  # Since the track was last tied to the map afresh.
        self._lag = _USUAL
        self._offsets, self._misfits = [0.0] * len(_DELAYS), [0.0] * len(_DELAYS)

    @property
    def delay(self) -> float:
        """Seconds by which the poses seem to be late."""
        return _DELAYS[self._lag]

    def update(self, now: float, point: complex, heading: float) -> None:
        """Advance to `now`, and take in a pose. It is NaN if there is none."""
        self._reckon(now)
        if cmath.isfinite(point) and math.isfinite(heading):
            if (point, heading) != self._pose:
                self._pose, self._changed = (point, heading), now
            # A repeat that stands in for a lost pose would pull the estimate back along the track.
            if not 0 < now - self._changed < REPEATS:
                self._correct(now, point, heading)
            self.stale_for = 0.0
        else:
            self.stale_for = now - self._believed
        _, on_track, turned = self._track[0]
        self.point, self.heading = self._shift + on_track * cmath.rect(1, self._turn), wrap(turned + self._turn)

    def _reckon(self, now: float) -> None:
        if not self._track:
            self._track.append((now, 0j, 0.0))
        then, point, heading = self._track[0]
        seconds = now - then
        if not 0 <= seconds < _DELAYS[-1]:
            # Nobody can say whether the base drove on for so long or timed out, so the track begins again.
            self._track.clear()
            self._track.append((now, point, heading))
            self._poses, self._changed, self._believed = 0, -math.inf, -math.inf
            self.velocity = self.command
        elif seconds:
            self.interval = max(seconds, self.interval + SLOW * (seconds - self.interval))
            speed, turn = self.velocity = accelerate(self.velocity, self.command, self._model, seconds)
            self.reckoned += speed * seconds
            moved = cmath.rect(speed * seconds, heading + turn * seconds / 2)
            self._track.appendleft((now, point + moved, heading + turn * seconds))

    def _track_at(self, time: float) -> tuple[complex, float]:
        """The point and heading of the track at a recent time."""
        later = self._track[0]
        for earlier in self._track:
            if earlier[0] <= time:
                share = (time - earlier[0]) / (later[0] - earlier[0] or 1.0)
                return earlier[1] + share * (later[1] - earlier[1]), earlier[2] + share * (later[2] - earlier[2])
            later = earlier
        return later[1:]

    def _correct(self, now: float, point: complex, heading: float) -> None:
        on_track, turned = self._track_at(now - self.delay)
        expected = self._shift + on_track * cmath.rect(1, self._turn)
        self._poses = self._poses + 1 if abs(point - expected) < JUMP else 1
        self._believed, gain = now, max(_GAIN, 1 / self._poses)  # The first few poses count alike.
        self._turn += gain * wrap(heading - turned - self._turn)
        self._shift = expected + gain * (point - expected) - on_track * cmath.rect(1, self._turn)
        if self._poses > 1 and abs(self._track[0][2] - self._track_at(now - _DELAYS[-1])[1]) > _TURNING:
            self._find_lag(now, heading)
        elif gain > _GAIN or self.velocity == STOP:
            self._offsets = [self._turn] * len(_DELAYS)

    def _find_lag(self, now: float, heading: float) -> None:
        """In a turn, the pose's heading keeps a steady offset from the track's only at the right delay."""
        for lag, delay in enumerate(_DELAYS):
            surprise = wrap(heading - self._track_at(now - delay)[1] - self._offsets[lag])
            self._offsets[lag] += SLOW * surprise
            self._misfits[lag] += SLOW * (surprise**2 - self._misfits[lag])
        best = min(range(len(_DELAYS)), key=self._misfits.__getitem__)
        if self._misfits[best] < self._misfits[self._lag] / 2:
            self._lag = best
