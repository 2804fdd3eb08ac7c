"""What the dispatcher knows of one robot."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from caql_ros.jobs.job import Job, Problem, Reason, Source
from caql_ros.jobs.trip import Trip
from caql_ros.pilot.status import Activity, PilotStatus

DROP_AFTER = 15.0  # s out of action, after which a robot loses its job. A killed agent starts again well within it.


@dataclass
class Member:
    """One robot of the team. It has a `trip` exactly when it has a `job`."""

    index: int
    name: str
    pose: Sequence[float] = (math.nan,) * 3
    status: PilotStatus | None = None
    job: Job | None = None
    trip: Trip | None = None
    able: bool = False
    """Whether it has a pose, and can drive just now."""
    unable_for: float = 0.0
    dropped: bool = False
    """By the operator."""
    battery_low: bool = False
    charge: float | None = None

    @property
    def out(self) -> bool:
        """Whether it has dropped out of the team."""
        return self.dropped or self.unable_for >= DROP_AFTER

    @property
    def in_service(self) -> bool:
        """Whether jobs and laps count on it."""
        return not (self.out or self.battery_low)

    @property
    def free(self) -> bool:
        """Whether it can set off on a user's job now."""
        return self.able and self.in_service and (self.job is None or self.job.source == Source.ROUTINE)

    @property
    def absence(self) -> Problem | None:
        """Why it is not in service, if it is not."""
        if self.dropped:
            return Problem(Reason.ROBOT_OUT, f"{self.name} was dropped by the operator")
        if self.out:
            cause = self.status.text if self.status and self.status.text else "it is silent, or cannot drive"
            return Problem(Reason.ROBOT_OUT, f"{self.name} has dropped out: {cause}")
        if self.battery_low:
            return Problem(Reason.BATTERY_LOW, f"{self.name}'s battery is low")
        return None

    @property
    def state(self) -> str:
        """One word for what it is doing."""
        if self.out:
            return "dropped"
        if not self.able:
            return Activity.HOLDING.value
        if self.battery_low:
            return "battery_low"
        if self.trip and self.trip.arrived and self.trip.near and 0 < self.trip.stop.dwell < math.inf:
            return "dwelling"
        if self.status:
            return Activity(self.status.activity).value
        return (Activity.DRIVING if self.job else Activity.IDLE).value
