"""Dead reckoning from the commands sent, and the delay with which readings follow them."""

from __future__ import annotations

import math
from bisect import bisect_right

import numpy as np

from caql_ros.motion.unicycle import STOP, TICK, Command, Pose, advance, clamp
from caql_ros.sensing.frames import ORIGIN

DELAYS = np.arange(0.0, 0.36, 0.025)  # The candidates, in seconds from a command to the reading that shows it.
LAPSE = 0.3  # Seconds after which the standby ends the command of a guard that has stalled.
COMING_TO_REST = 0.7  # Seconds: the longest delay, and the longest ramp down from full speed.
KEPT = 100  # Changes of command; seconds more than the longest delay.


class Reckoning:
    """Where a base that did exactly as it was told would be, at any recent time."""

    def __init__(self) -> None:
        self.delay = 0.0
        self.driven = 0.0  # Metres, in all.
        self._times: list[float] = []
        self._knots: list[tuple[Pose, Command]] = []
        self._turned_at = self._moved_at = self._fitted_at = -math.inf
        self._offsets = np.zeros(len(DELAYS), complex)
        self._misfits = np.zeros(len(DELAYS))

    def command(self, now: float, command: Command) -> None:
        """Note what the base was just sent."""
        if self._times:
            self.driven += abs(self._knots[-1][1][0]) * min(now - self._times[-1], LAPSE)
        if any(command):
            self._moved_at = now
        if abs(command[1]) > 0.3:
            self._turned_at = now
        self._knots.append((self.at(now), command))
        self._times.append(now)
        del self._times[:-KEPT], self._knots[:-KEPT]

    def at(self, time: float) -> Pose:
        """The reckoned pose, in a frame of its own."""
        if not self._times:
            return ORIGIN
        index = bisect_right(self._times, time) - 1
        pose, command = self._knots[index] if index >= 0 else (self._knots[0][0], STOP)
        return advance(pose, command, min(time - self._times[index], LAPSE))

    def resting(self, now: float) -> bool:
        """Whether the base has had only zeros for so long that the readings should show it standing."""
        return now - self._moved_at > COMING_TO_REST

    def turned_within(self, now: float, seconds: float) -> bool:
        """Whether the base was told to turn, rather than to hold a line, in the last `seconds`."""
        return now - self._turned_at < seconds

    def fit_delay(self, now: float, heading: float) -> None:
        """Refine `delay`: at the right one, the heading read and the heading reckoned keep a steady offset."""
        if now - self._fitted_at < 0.9 * TICK or not self.turned_within(now, 0.5):
            return
        offsets = np.exp(1j * (heading - np.array([self.at(now - delay)[2] for delay in DELAYS])))
        if now - self._fitted_at > 0.5:
            self._offsets = offsets
        self._misfits = 0.995 * self._misfits + np.abs(offsets - self._offsets) ** 2
        self._offsets = 0.8 * self._offsets + 0.2 * offsets
        self._fitted_at = now
        # Noise favours no candidate, so the shortest wins until the readings clearly say otherwise.
        best = float(DELAYS[np.argmin(self._misfits + 0.1 * DELAYS)])
        self.delay += clamp(best - self.delay, TICK / 2)  # Slower than time passes, so that the pose never runs back.
