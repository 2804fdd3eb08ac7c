"""A battery's charge, and when it is too low to drive on."""

from __future__ import annotations

from collections import deque
from statistics import median_high

SUSTAINED = 3.0  # Seconds. The voltage, from which the charge is estimated, sags when the motors start.
RECOVERY = 0.1  # It also recovers at rest, so a parked robot needs this much more than `threshold` to go on.
AGREEING = 3  # Readings in a row that it takes to change the scale, or to park or release the robot.
FULLEST = 1.5  # Of a full charge. A TurtleBot3 fresh from its charger reports over 100%.


class Battery:
    """A TurtleBot3 reports 0 to 100, where the message's definition and other bases have 0 to 1."""

    def __init__(self, threshold: float, in_percent: bool) -> None:
        self._threshold, self._in_percent = threshold, in_percent
        self.charge: float | None = None
        self.low = False
        self._readings: deque[float] = deque(maxlen=AGREEING)
        self._dissent = 0  # Readings in a row that disagree with `low`,
        self._dissent_since = 0.0  # and when they began.

    def read(self, now: float, percentage: float, voltage: float | None = None) -> None:
        """Take in a `BatteryState`'s fields. What is not measured is NaN, or is left at zero with the voltage."""
        if not 0 <= percentage <= 100 * FULLEST or percentage == voltage == 0:
            return
        self._readings.append(percentage)
        self._in_percent |= len(self._readings) == AGREEING and min(self._readings) > FULLEST
        typical = median_high(self._readings)
        scale = 100 if self._in_percent or typical > FULLEST else 1
        self.charge = typical / scale
        if (percentage / scale < self._threshold + RECOVERY * self.low) == self.low:
            self._dissent = 0
            return
        if not self._dissent:
            self._dissent_since = now
        self._dissent += 1
        if self._dissent >= AGREEING and now - self._dissent_since >= SUSTAINED:
            self.low, self._dissent = not self.low, 0
