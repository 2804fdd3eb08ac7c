"""When to run Gazebo and when to hold it, so that it never leaves the guards behind."""

from __future__ import annotations

import math
from collections.abc import Callable

from caql_ros.control.messages import TICK
from caql_ros.errors import RunError

# Asks Gazebo to pause, or to run until a simulated time (0: for ever). Returns whether Gazebo was reached.
Control = Callable[[bool, float], bool]

LEAD = 2 * TICK  # How far Gazebo may run past the time that all have answered.
PATIENCE = 10  # Calls of `nudge` without progress before a held Gazebo is given one tick.
_HAIR = 1e-4


def is_stepped(speed: float) -> bool:
    """Whether Gazebo only ever runs up to a granted time. Up to real time it runs freely, and is held if need be."""
    return not 0 < speed <= 1


class Throttle:
    """Every request also overrides the user's pause, so one is sent only while Gazebo runs or waits for us."""

    def __init__(self, speed: float, control: Control) -> None:
        self._stepped = is_stepped(speed)
        self._control = control
        self._now = 0.0
        self._answered = -math.inf
        self._granted = 0.0 if self._stepped else math.inf
        self._idle = 0

    def tick(self, now: float) -> None:
        """Gazebo has reached this time."""
        if now < self._now:
            raise RunError("Gazebo's world was reset, which moved the robots. Start the run again.")
        self._now, self._idle = now, 0
        if not self._all_up:
            return
        if now < self._answered + LEAD + _HAIR:
            if self._stepped:
                self._release()
        elif abs(now - self._granted) > _HAIR and self._control(True, 0.0):
            self._granted = now

    def answer(self, answered: float) -> None:
        """All have answered this time; minus infinity until all are up."""
        self._answered = answered
        if self._waiting:
            self._release()

    def nudge(self) -> None:
        """Call every 0.1 s. A node that has just started has nothing to answer until it hears a pose."""
        self._idle += 1
        if (self._waiting and self._idle >= PATIENCE) or (self._stepped and not self._all_up):
            self._grant(max(self._now, self._granted) + TICK)

    @property
    def _all_up(self) -> bool:
        return self._answered > -math.inf

    @property
    def _waiting(self) -> bool:
        return self._now > self._granted - _HAIR

    def _release(self) -> None:
        horizon = self._answered + LEAD
        if horizon > max(self._now, self._granted) + _HAIR:
            self._grant(horizon if self._stepped else math.inf)

    def _grant(self, until: float) -> None:
        if self._control(False, until - _HAIR / 2 if until < math.inf else 0.0):
            self._granted = until
