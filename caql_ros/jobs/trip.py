"""One robot's trip to one stop: when it has arrived, when it has dwelt, and when to give up."""

from __future__ import annotations

import math
from collections.abc import Sequence

from caql_ros.jobs.job import Problem, Reason, Stop
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.world.floor import TOUCH

HEADING_TOLERANCE = math.radians(5)
SETTLE = 0.3  # s. A status is older than the goal by up to a message's delay, so ARRIVED counts only after this.
NEAR_ENOUGH = 3.0  # s on one spot, after which a robot stands whatever it says. It may be kept from the very point.
POSE_NOISE = 0.05  # m by which a pose may be off. Two poses of a robot that stands differ by up to twice this.
NO_WAY_SECONDS = 60.0  # For which a Pilot must keep finding no way. Someone may be about to open the door.
JAM_SECONDS = 3600.0  # Clearing a jam is slow work in a small space, but it follows a plan that ends.
PATCH = 0.3  # m. A robot makes progress when it enters a square of this size that is new on this trip.


class Trip:
    """With `exact`, the robot must stand within `tolerance` of the stop and face its way, as it arrives and as the stop
    is served. Otherwise, as in a lap, it need only get within `tolerance` on both axes.
    """

    def __init__(self, stop: Stop, tolerance: float, exact: bool) -> None:
        self.stop = stop
        self._tolerance, self._exact = tolerance + TOUCH, exact
        self.near = False  # Whether the robot is within the tolerance now.
        self.arrived = False
        self.dwelt = 0.0
        self.stalled = 0.0  # Seconds since it made progress, less those in a jam or behind a teammate that dwells.
        self._rest = _Rest()
        self._jammed = 0.0
        self._no_way = 0.0
        self._patches: set[tuple[float, float]] = set()

    def follow(self, seconds: float, pose: Sequence[float], status: PilotStatus | None) -> bool:
        """Take in a tick's pose, which may be NaN. Returns whether the stop has been served."""
        place = self.stop.place
        if self._exact:
            self.near = math.dist(pose[:2], place.point) <= self._tolerance
            there = self.near and self._faces(pose[2])
            ready = self._rest.follow(seconds, pose, status, there)
        else:
            offset = max(abs(pose[0] - place.x), abs(pose[1] - place.y))
            self.near = offset <= self._tolerance
            # It may stop at the very edge of the tolerance, where noise must not take it out again.
            ready = there = self.near or (self.arrived and offset <= self._tolerance + POSE_NOISE)
        if self.arrived and there and self.dwelt < self.stop.dwell:
            self.dwelt += seconds
            self.stalled = self._jammed = self._no_way = 0.0
        self.arrived = self.arrived or ready
        return ready and self.dwelt >= self.stop.dwell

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


class _Rest:
    """Whether a robot stands at its stop. Noise hides the start of a move, so the Pilot's word counts too."""

    def __init__(self) -> None:
        self._spot = (math.inf, math.inf)
        self._seconds = 0.0  # On that spot.
        self._says_arrived = False

    def follow(self, seconds: float, pose: Sequence[float], status: PilotStatus | None, there: bool) -> bool:
        """Take in a tick, and return whether it stands. `there`: this pose is at the stop, and faces its way."""
        said_arrived, self._says_arrived = self._says_arrived, bool(status and status.activity == Activity.ARRIVED)
        if said_arrived and not self._says_arrived:
            self._seconds = 0.0
        if math.dist(pose[:2], self._spot) > 2 * POSE_NOISE:
            self._spot, self._seconds = (pose[0], pose[1]), 0.0
        # Noise takes a pose out of a tight tolerance now and then, so one such pose does not restart the count.
        self._seconds = min(self._seconds + seconds, NEAR_ENOUGH) if there else max(self._seconds - seconds, 0.0)
        return there and self._seconds >= (SETTLE if self._says_arrived else NEAR_ENOUGH)
