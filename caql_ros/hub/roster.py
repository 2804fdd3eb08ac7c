"""What the hub knows of each robot: its guard's latest status, its agent's latest report, and where it was seen."""

from __future__ import annotations

import math
from dataclasses import dataclass

from caql_ros.messages import Hold, Report, RunState, Status
from caql_ros.motion.unicycle import Pose
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.safety.team_view import FRESH

STRANDED_AFTER = 1.0  # s. A hold that ends sooner is a lost message or two, and not worth a detour.


@dataclass
class Entry:
    """One robot. Staleness goes by the time of receipt on the hub's clock, so the robots' clocks may be hours off."""

    name: str
    timeout: float
    status: Status | None = None
    report: Report | None = None
    heard: float = -math.inf
    last_pose: Pose | None = None
    """The last one that was shared."""
    trouble: str = ""
    """Why it could not drive if the team were armed."""
    _troubled_since: float | None = None

    def hear(self, status: Status, now: float) -> None:
        """Take a status. A repeat of the last one does not make it fresh."""
        if self.status is None or status.time != self.status.time:
            self.heard = now
        self.status = status

    def live(self, now: float) -> Status | None:
        """Its status, or None while its guard is silent."""
        return self.status if now - self.heard <= self.timeout else None

    def pose(self, now: float, state: RunState) -> Pose | None:
        """Its pose, if that is fresh and trusted."""
        status = self.status
        if status and now - self.heard <= FRESH and status.scenario == state.scenario and not status.fault:
            self.last_pose = status.pose or self.last_pose
            return status.pose
        return None

    def review(self, now: float, state: RunState) -> None:
        """Bring `trouble` up to date."""
        status = self.live(now)
        if status is None:
            self.trouble = f"no word from its guard on /{self.name}/guard"
        elif status.hold not in (Hold.NONE, Hold.DISARMED, Hold.DROPPED):
            self.trouble = status.why
        else:
            self.trouble = "" if status.run == state.run else "its guard does not hear this hub"
        if not self.trouble:
            self._troubled_since = None
        elif self._troubled_since is None:
            self._troubled_since = now

    def stranded(self, now: float) -> bool:
        """Whether its trouble has lasted."""
        return self._troubled_since is not None and now - self._troubled_since >= STRANDED_AFTER

    def doing(self, now: float) -> PilotStatus | None:
        """Its Pilot's status, as its guard lets that come true. None for a robot that is silent."""
        status, report = self.live(now), self.report
        if status is None:
            return None
        if status.hold or report is None:
            return PilotStatus(Activity.HOLDING, status.why)
        if status.limit == "obstacle" and not any(status.command):
            return PilotStatus(Activity.BLOCKED, "something is in its way")
        return PilotStatus(Activity(report.activity), report.text)
