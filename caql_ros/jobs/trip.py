"""One robot's trip to one stop: when it has arrived, when it has dwelt, and when to give up."""

from __future__ import annotations

import math
from collections.abc import Sequence

from caql_ros.jobs.job import Problem, Reason, Stop
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.world.floor import TOUCH

HEADING_TOLERANCE = math.radians(5)
SETTLE = 0.3  # s. A status is older than the goal by up to a message's delay, so ARRIVED counts only after this.
NEAR_ENOUGH = 3.0  # s within the tolerance, after which a robot that cannot reach the very point has arrived too.
POSE_NOISE = 0.05  # m. A robot that dwells has left its place only once it is this far outside the tolerance.
NO_WAY_SECONDS = 60.0  # For which a Pilot must keep finding no way. Someone may be about to open the door.
JAM_SECONDS = 3600.0  # Clearing a jam is slow work in a small space, but it follows a plan that ends.
PATCH = 0.3  # m. A robot makes progress when it enters a square of this size that is new on this trip.


class Trip:
    """With `exact`, the robot must come to rest at the stop and face its way. Otherwise it need only get near."""

    def __init__(self, stop: Stop, tolerance: float, exact: bool) -> None:
        self.stop = stop
        self._tolerance, self._exact = tolerance + TOUCH, exact
        self.near = False  # Whether the robot is within the tolerance now.
        self.arrived = False
        self.dwelt = 0.0
        self.stalled = 0.0  # Seconds since it made progress, less those in a jam or behind a teammate that dwells.
        self._settled = 0.0
        self._jammed = 0.0
        self._no_way = 0.0
        self._patches: set[tuple[float, float]] = set()

    def follow(self, seconds: float, pose: Sequence[float], status: PilotStatus | None) -> bool:
        """Take in a tick's pose, which may be NaN. Returns whether the stop has been served."""
        place = self.stop.place
        offset = max(abs(pose[0] - place.x), abs(pose[1] - place.y))
        self.near = offset <= self._tolerance
        if self.arrived:
            if offset <= self._tolerance + POSE_NOISE:
                self.dwelt += seconds
                self.stalled = self._jammed = self._no_way = 0.0
        elif not self._exact:
            self.arrived = self.near
        elif self.near and self._faces(pose[2]):
            self._settled += seconds
            self.arrived = self._settled >= (SETTLE if status and status.activity == Activity.ARRIVED else NEAR_ENOUGH)
        else:
            # Noise takes a pose out of a tight tolerance now and then, so one such pose does not restart the count.
            self._settled = max(0.0, self._settled - seconds)
        return self.arrived and self.dwelt >= self.stop.dwell

    def note_progress(self, seconds: float, pose: Sequence[float], status: PilotStatus | None, in_line: bool) -> None:
        """Run the clocks by which a trip is given up. `in_line`: a teammate dwells at this stop."""
        activity = status and status.activity
        patch = (pose[0] // PATCH, pose[1] // PATCH)
        if math.isfinite(pose[0]) and patch not in self._patches:
            self._patches.add(patch)
            self.stalled = self._jammed = 0.0
        elif activity == Activity.JAM:
            self._jammed += seconds
        elif not in_line:
            self.stalled += seconds
        self._no_way = self._no_way + seconds if activity == Activity.NO_WAY and not in_line else 0.0

    def problem(self, robot: str, status: PilotStatus | None, patience: float) -> Problem | None:
        """Why the trip should be given up, if it should."""
        said = status.text if status else ""
        if self.stalled >= patience or self._jammed >= JAM_SECONDS:
            text = f"{robot} has made no progress towards {self.stop.place} in {self.stalled + self._jammed:.0f} s"
            return Problem(Reason.NO_PROGRESS, f"{text}: {said}" if said else text)
        if self._no_way >= NO_WAY_SECONDS:
            return Problem(Reason.NO_WAY, said or f"{robot} finds no way to {self.stop.place}")
        return None

    def _faces(self, heading: float) -> bool:
        wanted = self.stop.place.heading
        return wanted is None or abs(math.remainder(heading - wanted, math.tau)) <= HEADING_TOLERANCE
