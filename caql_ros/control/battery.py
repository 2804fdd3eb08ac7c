"""A battery's charge, and when it is too low to drive on."""

from __future__ import annotations

import math

SUSTAINED = 3.0  # Seconds. The voltage, from which the charge is estimated, sags when the motors start.
RECOVERY = 0.1  # It also recovers at rest, so a parked robot needs this much more than `threshold` to go on.


class Battery:
    """A TurtleBot3 reports 0 to 100, where the message's definition and other bases have 0 to 1."""

    def __init__(self, threshold: float, in_percent: bool) -> None:
        self._threshold, self._in_percent = threshold, in_percent
        self.charge: float | None = None
        self.low = False
        self._good_at = -math.inf

    def read(self, now: float, percentage: float) -> None:
        """Take in `BatteryState.percentage`, which is NaN where it is not measured."""
        if not math.isfinite(percentage):
            return
        self._in_percent |= percentage > 1.5
        self.charge = percentage / 100 if self._in_percent else percentage
        if self.charge >= self._threshold + (RECOVERY if self.low else 0.0):
            self.low, self._good_at = False, now
        elif now - self._good_at >= SUSTAINED:
            self.low = True
