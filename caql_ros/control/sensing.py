"""All that a real base senses, as the one `Senses` that its guard acts on."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.control import scan
from caql_ros.control.battery import Battery
from caql_ros.control.frames import describe
from caql_ros.control.messages import Pose, Senses
from caql_ros.control.pose_sources import BEGIN_AGAIN, Amcl, MotionCapture, Odometry, PoseSource
from caql_ros.control.wiring import Wiring
from caql_ros.world.scenario import Robot, Scenario

TOUCHING = 0.015  # Metres. An echo this near stops the robot even if a wall or a teammate should be there.
TEAMMATE_MOTION = 0.1  # Metres that a teammate may be from its shared pose by the time that a scan shows it.


def pose_source(robot: Robot, wiring: Wiring) -> PoseSource:
    """The source that the robot's `localization` names."""
    if wiring.localization == "mocap":
        return MotionCapture(wiring.mocap, wiring.mocap_up, wiring.mocap_origin)
    if wiring.localization == "amcl":
        return Amcl(wiring.odom, wiring.amcl_pose)
    return Odometry(wiring.odom, wiring.odometry_budget, (*robot.start, robot.heading))


class Sensing:
    """One robot's pose source, lidar and battery. Every `now` is the time of receipt on this machine."""

    def __init__(self, scenario: Scenario, index: int, wiring: Wiring) -> None:
        self._floor, self._robot, self._wiring = scenario.floor, scenario.robots[index], wiring
        self.source = pose_source(self._robot, wiring)
        self.battery = Battery(wiring.battery_low, wiring.battery_in_percent)
        self.scan_expected = wiring.scan_required
        self._team = np.column_stack([np.full((len(scenario.robots), 2), np.nan), scenario.radii + TEAMMATE_MOTION])
        self._team[index, 2] = 0.0
        self._scanned = -math.inf
        self._doubts = 0  # Scans in a row that contradicted the floor plan.
        self._echoes = self._obstacles = np.empty((0, 2))
        self._armed = False

    def read_scan(self, now: float, angles: np.ndarray, ranges: np.ndarray) -> None:
        """Take in a scan, with NaN for a beam without an echo."""
        self.scan_expected = True
        if self.source.lost(now):
            return
        robot, pose = self._robot, self.source.seen(now)
        beams = scan.Scan.taken_from(pose, self._wiring.scan_mount, angles, ranges)
        self._scanned, self._echoes = now, scan.nearby(beams, pose, robot.model.radius)
        self._obstacles = scan.unmapped(self._echoes, self._floor, robot.margin, self._team)
        # A lidar takes up to 0.2 s to go round, so a turn smears its scan.
        if self._wiring.scan_sees_walls and not self.source.reckoning.turned_within(now, 0.5):
            self._doubts = self._doubts + 1 if scan.contradicts(beams, self._floor, robot.margin) else 0

    def sense(self, now: float, armed: bool, others: np.ndarray) -> Senses:
        """This tick's senses. `others` (N, 2) are the team's positions, NaN where unknown."""
        known = ~np.isnan(others[:, 0])
        self._team[known, :2] = others[known]
        fault = self.source.take_fault()
        if not self._armed:  # People carry a disarmed robot about.
            fault = ""
            self.source.tracker.forgive()
        self._armed = armed
        if lost := self.source.lost(now):
            return Senses(None, lost, fault)
        pose, radius = self.source.pose(now), self._robot.model.radius
        touching = scan.free_ahead(self._echoes, pose, radius) < TOUCHING
        free = 0.0 if touching else scan.free_ahead(self._obstacles, pose, radius)
        hold = self.misplaced(now) or self.scan_silent(now) or self.source.hold() or self.battery_flat()
        return Senses(pose, hold or self._adrift(pose), fault, free)

    def _adrift(self, pose: Pose) -> str:
        """Says so, if odometry that no scan checks may have drifted as far as the nearest wall or teammate."""
        if not isinstance(self.source, Odometry) or (self.scan_expected and self._wiring.scan_sees_walls):
            return ""
        doubt = self.source.doubt(self._wiring.odometry_drift)
        team = self._team[self._team[:, 2] > 0]
        gaps = np.linalg.norm(team[:, :2] - pose[:2], axis=1) - team[:, 2] + TEAMMATE_MOTION
        if not doubt or doubt + self._robot.model.radius < np.nanmin([self._floor.distance(pose[:2]), *gaps]):
            return ""
        return (
            f"its odometry budget ends early: it may be {doubt:.2f} m off, and a wall or teammate is that near. "
            + BEGIN_AGAIN
        )

    def misplaced(self, now: float) -> str:
        """Says so, if the scan contradicts the floor plan. A driving robot gets the benefit of one doubt."""
        if self._doubts <= self._armed:
            return ""
        return (
            f"{self._wiring.scan} contradicts the floor plan at {describe(self.source.pose(now))}. "
            "Put the robot there, or correct its pose; if the walls are only tape, set `scan_sees_walls: false`"
        )

    def scan_silent(self, now: float) -> str:
        """Names the scan, if it should be heard and is not."""
        return f"no scan on {self._wiring.scan}" if self.scan_expected and now - self._scanned > scan.SILENT else ""

    def battery_flat(self) -> str:
        """Says so, if the battery is too low to drive on."""
        if not self.battery.low:
            return ""
        return f"its battery is at {self.battery.charge:.0%}. Charge it, or go on with `caql drop {self._robot.name}`"
