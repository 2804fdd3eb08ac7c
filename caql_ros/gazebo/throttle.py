"""When to run Gazebo and when to hold it, so that it never leaves the guards behind."""

from __future__ import annotations

import math
from collections.abc import Callable

from caql_ros.motion.unicycle import TICK

# Sets Gazebo's pause, and gives a paused one this many more physics steps. Returns whether Gazebo answered.
Control = Callable[[bool, int], bool]

STEPS_A_TICK = 5
LEAD = 2  # Ticks that Gazebo may run past the one that all have answered.
PATIENCE = 10  # Calls of `nudge` without progress before a held Gazebo is given one tick.


def is_stepped(speed: float) -> bool:
    """Whether Gazebo only takes the steps that it is given. Up to real time it runs freely, and is held if need be."""
    return not 0 < speed <= 1


class Throttle:
    """Every request also overrides the user's pause, so one is sent only while Gazebo runs or waits for us."""

    def __init__(self, speed: float, control: Control) -> None:
        self._stepped = is_stepped(speed)
        self._control = control
        # In ticks: where Gazebo is, where it may go (unknown until all are up), and where it will stop.
        self._now = 0
        self._horizon: int | None = None
        self._granted = 0 if self._stepped else math.inf
        self._idle = 0

    def tick(self, time: float) -> None:
        """Gazebo has reached this time."""
        now = _tick_of(time)
        self._now, self._idle = now, 0
        running_freely = now > self._granted or self._granted == math.inf
        self._granted = max(self._granted, now)
        if self._horizon is not None and now > self._horizon:
            if running_freely and self._control(True, 0):
                self._granted = now
        elif self._stepped:
            self._release()

    def answer(self, answered: float) -> None:
        """All have answered this time; minus infinity until all are up."""
        if answered > -math.inf:
            self._horizon = _tick_of(answered) + LEAD
        if self._now >= self._granted:
            self._release()

    def nudge(self) -> None:
        """Call every 0.1 s. A node that has just started has nothing to answer until it hears a pose."""
        self._idle += 1
        stalled = self._now >= self._granted and self._idle >= PATIENCE
        if stalled or (self._stepped and (self._horizon is None or not self._now)):
            self._grant(1)

    def lost(self) -> None:
        """A request that counted as answered never was. Assume that Gazebo stands where it was last seen."""
        self._granted = self._now
        self._release()

    def _release(self) -> None:
        if self._horizon is not None and self._horizon > self._granted:
            self._grant(int(self._horizon - self._granted))

    def _grant(self, ticks: int) -> None:
        if self._control(self._stepped, ticks * STEPS_A_TICK if self._stepped else 0):
            self._granted += ticks if self._stepped else math.inf


def _tick_of(time: float) -> int:
    """Rounded up: a robot that Gazebo loaded late reports between ticks."""
    return math.ceil(time / TICK - 1e-6)
