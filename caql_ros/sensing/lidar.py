"""Whether a lidar can be believed. A dead one and one in an empty hall send the same blank scan."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.sensing.frames import ORIGIN, differ
from caql_ros.sensing.scan import RANGE, EchoDue, Scan

SILENT = 0.6  # Seconds without a sound scan: three turns of a TurtleBot3's lidar.
FEWEST = 2  # Echoes in a scan that is not blank. One alone may be noise.
WELL_WITHIN = RANGE - 0.5  # Metres. Nothing this near leaves the lidar's range between two scans.
MUCH = 0.1  # The share of the beams above which their echoes are of more than a passer-by.
AHEAD = math.radians(30)  # To either side of the heading.
_GONE_BLANK = "has gone blank where it should see something. Check that the lidar turns and is not covered"


def blind_spot(scan: Scan, heading: float, echo_due: EchoDue) -> str:
    """Says so, if the scan lacks the echoes that the floor plan calls for, all round or ahead."""
    heard, ahead = scan.heard, _ahead(scan, heading)
    if heard.sum() < FEWEST and echo_due(scan.angles).mean() > MUCH:
        return _GONE_BLANK
    if ahead.any() and not heard[ahead].any() and echo_due(scan.angles[ahead]).all():
        return "shows nothing ahead, where it should see a wall. Check that nothing is against the lidar"
    return ""


class Lidar:
    """Judges each scan on `topic` by what the floor plan and the scans before it say that it should show.

    A simulated lidar is `proven`: it need not show an echo before its blank scans are believed.
    """

    def __init__(self, topic: str, proven: bool = False) -> None:
        self._topic = topic
        self._heard = self._sound = -math.inf
        self._has_worked, self._saw_much = proven, False
        self._why_unsound = ""
        self._last_new: tuple[bytes, Pose] = b"", ORIGIN  # The last ranges that were no repeat, and where they came.

    def judge(self, now: float, scan: Scan, pose: Pose, echo_due: EchoDue) -> bool:
        """Whether this scan, of a robot at `pose`, is sound."""
        blank = scan.heard.sum() < FEWEST
        if (ranges := scan.ranges.tobytes()) != self._last_new[0]:
            self._last_new = ranges, pose
        if blank and not self._has_worked:
            why = "has never shown an echo. Check that the lidar turns; in an open hall, walk past it"
        elif blank and self._saw_much:
            why = _GONE_BLANK
        elif not blank and differ(pose, self._last_new[1]):
            why = "repeats one scan while the robot moves. Restart the lidar's driver"
        else:
            why = blind_spot(scan, pose[2], echo_due)
        if not why:
            near = scan.ranges < WELL_WITHIN
            self._sound, self._has_worked = now, True
            self._saw_much = bool(near.mean() > MUCH or near[_ahead(scan, pose[2])].sum() >= FEWEST)
        self._heard, self._why_unsound = now, why or self._why_unsound
        return not why

    def trouble(self, now: float) -> str:
        """Why the robot is blind, if it is."""
        if now - self._heard > SILENT:
            fix = ". Start the lidar's driver, or set `scan: false` to drive without one"
            return f"no scan on {self._topic}" + ("" if self._heard > -math.inf else fix)
        return f"{self._topic} {self._why_unsound}" if now - self._sound > SILENT else ""


def _ahead(scan: Scan, heading: float) -> np.ndarray:
    return np.cos(scan.angles - heading) > math.cos(AHEAD)
