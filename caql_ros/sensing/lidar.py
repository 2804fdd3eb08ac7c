"""Whether a lidar can be believed. A dead one and one in an empty hall send the same blank scan."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.sensing.scan import RANGE, Scan

SILENT = 0.6  # Seconds without a sound scan: three turns of a TurtleBot3's lidar.
FEWEST = 2  # Echoes in a scan that is not blank. One alone may be noise.
WELL_WITHIN = RANGE - 0.5  # Metres. Nothing this near leaves the lidar's range between two scans.
MUCH = 0.1  # The share of the beams above which their echoes are of more than a passer-by.
AHEAD = math.radians(30)  # To either side of the heading.


class Lidar:
    """Judges each scan on `topic` by what the floor plan and the last sound scan say that it should show."""

    def __init__(self, topic: str) -> None:
        self._topic = topic
        self._heard = self._sound = -math.inf
        self._has_worked = self._saw_much = False
        self._why_unsound = ""

    def judge(self, now: float, scan: Scan, heading: float, echo_due: np.ndarray) -> bool:
        """Whether this scan is sound. `echo_due` (B,) marks the beams that must meet a wall."""
        heard, ahead = ~np.isnan(scan.ranges), np.cos(scan.angles - heading) > math.cos(AHEAD)
        blank = heard.sum() < FEWEST
        if blank and not self._has_worked:
            why = "has never shown an echo. Check that the lidar turns; in an open hall, walk past it"
        elif blank and (self._saw_much or echo_due.mean() > MUCH):
            why = "has gone blank where it should see something. Check that the lidar turns and is not covered"
        elif ahead.any() and echo_due[ahead].all() and not heard[ahead].any():
            why = "shows nothing ahead, where it should see a wall. Check that nothing is against the lidar"
        else:
            near = scan.ranges < WELL_WITHIN
            why, self._sound, self._has_worked = "", now, True
            self._saw_much = bool(near.mean() > MUCH or near[ahead].sum() >= FEWEST)
        self._heard, self._why_unsound = now, why or self._why_unsound
        return not why

    def trouble(self, now: float) -> str:
        """Why the robot is blind, if it is."""
        if now - self._heard > SILENT:
            fix = ". Start the lidar's driver, or set `scan: false` to drive without one"
            return f"no scan on {self._topic}" + ("" if self._heard > -math.inf else fix)
        return f"{self._topic} {self._why_unsound}" if now - self._sound > SILENT else ""
