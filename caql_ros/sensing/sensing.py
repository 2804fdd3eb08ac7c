"""All that a real base senses, as the one `Senses` that its guard acts on."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.sensing import obstacles, scan
from caql_ros.sensing.anchor import Anchor
from caql_ros.sensing.battery import Battery
from caql_ros.sensing.frames import describe
from caql_ros.sensing.lidar import FEWEST, Lidar
from caql_ros.sensing.pose_sources import BEGIN_AGAIN, STALE, Amcl, MotionCapture, Odometry, PoseSource
from caql_ros.sensing.senses import Senses
from caql_ros.sensing.wiring import Wiring
from caql_ros.world.scenario import Robot, Scenario

TEAMMATE_MOTION = 0.1  # Metres that a teammate may be from its shared pose by the time that a scan shows it.


def pose_source(robot: Robot, wiring: Wiring) -> PoseSource:
    """The source that the robot's `localization` names."""
    if wiring.localization == "mocap":
        return MotionCapture(wiring.mocap, wiring.mocap_up, wiring.mocap_origin)
    if wiring.localization == "amcl":
        return Amcl(wiring.odom, wiring.amcl_pose)
    return Odometry(wiring.odom, wiring.odometry_budget, (*robot.start, robot.heading))


class Sensing:
    """One robot's pose source, lidar and battery. Every `now` is the time of receipt on this machine.

    `memory` is the file in which odometry's anchor outlives the process.
    """

    def __init__(self, scenario: Scenario, index: int, wiring: Wiring, memory: Path | None = None) -> None:
        self._floor, self._robot, self._wiring = scenario.floor, scenario.robots[index], wiring
        self._keep_out = scenario.keep_out
        self.source = pose_source(self._robot, wiring)
        self.anchor = Anchor(self.source, memory) if isinstance(self.source, Odometry) else None
        self.battery = Battery(wiring.battery_low, wiring.battery_in_percent)
        self.scan_expected = wiring.scan_required
        self._team = np.column_stack([np.full((len(scenario.robots), 2), np.nan), scenario.radii + TEAMMATE_MOTION])
        self._team[index, 2] = 0.0
        self._lidar, self._obstacles = Lidar(wiring.scan), obstacles.Obstacles(self._robot.model)
        self._doubts = 0  # Scans in a row that contradicted the floor plan.
        self._armed = False

    def read_scan(self, now: float, angles: np.ndarray, ranges: np.ndarray) -> None:
        """Take in a scan, with NaN for a beam without an echo."""
        self.scan_expected = True
        if self.source.lost(now):
            return
        robot, mount, pose = self._robot, self._wiring.scan_mount, self.source.seen(now)
        own_body = obstacles.outside(scan.Scan.taken_from(pose, mount, angles, ranges).echoes, pose, robot.model) < 0
        ranges = np.where(own_body, np.nan, ranges)
        beams, heard = scan.Scan.taken_from(pose, mount, angles, ranges), ~np.isnan(ranges)

        def fit(place: Pose) -> float | None:
            there = scan.Scan.taken_from(place, mount, angles, ranges)
            return scan.fit(there, self._floor, robot.margin, self._keep_out)

        # A lidar takes up to 0.2 s to go round, so a turn smears its scan.
        comparable = self._wiring.scan_sees_walls and not self.source.reckoning.turned_within(now, 0.5)
        blank = heard.sum() < FEWEST
        if comparable and not blank:
            self._doubts = 0 if fit(pose) is not None else self._doubts + 1
            if self.anchor:
                self.anchor.weigh(now, fit)
        due = scan.echo_due(beams, self._floor, self._keep_out) & self._wiring.scan_sees_walls
        if self._lidar.judge(now, beams, pose[2], due) and not blank:
            # Glass may give no echo where one is due. Disarming lets the robot forget what stood before it.
            self._obstacles.forget(beams, due & self._armed)
        echoes = beams.echoes[heard]
        self._obstacles.add(echoes, scan.unmapped(echoes, self._floor, robot.margin, self._team), pose)

    def sense(self, now: float, armed: bool, others: np.ndarray) -> Senses:
        """This tick's senses. `others` (N, 2) are the team's positions, NaN where unknown."""
        known = ~np.isnan(others[:, 0])
        self._team[known, :2] = others[known]
        fault = self.source.take_fault()
        if not self._armed:  # People carry a disarmed robot about.
            fault = ""
            self.source.tracker.forgive()
        self._armed = armed
        unrest = self.unrest(now)
        if lost := self.source.lost(now) or self.unplaced(now):
            return Senses(None, lost, fault, unrest=unrest)
        pose, model, near = self.source.pose(now), self._robot.model, self._obstacles
        hold = self.misplaced(now) or self.blind(now) or self.source.hold() or self.battery_flat()
        return Senses(
            pose,
            hold or self._adrift(pose) or (unrest if not armed and self.source.reckoning.resting(now) else ""),
            fault,
            free_ahead=obstacles.free_ahead(near.points[near.unmapped], pose, model.radius),
            clear_ahead=obstacles.free_ahead(near.points, pose, model.radius),
            free_to_turn=obstacles.free_to_turn(near.points, pose, model),
            unrest=unrest,
        )

    def unrest(self, now: float) -> str:
        """Why the base is not known to stand still, if it is not."""
        if now - self.source.tracker.heard > STALE:
            return f"no pose on {self.source.topic} shows that it stands"
        return f"{self.source.topic} shows it moving" if self.source.moving() else ""

    def unplaced(self, now: float) -> str:
        """Says what to do, if odometry cannot tell where the robot stands."""
        return self.anchor.unsettled(now) if self.anchor else ""

    def _adrift(self, pose: Pose) -> str:
        """Says so, if odometry that no scan checks may have drifted as far as the nearest wall or teammate."""
        if not isinstance(self.source, Odometry) or (self.scan_expected and self._wiring.scan_sees_walls):
            return ""
        doubt = self.source.doubt(self._wiring.odometry_drift)
        team = self._team[self._team[:, 2] > 0]
        gaps = np.linalg.norm(team[:, :2] - pose[:2], axis=1) - team[:, 2] + TEAMMATE_MOTION
        if not doubt or doubt + self._robot.model.radius < np.nanmin([self._floor.distance(pose[:2]), *gaps]):
            return ""
        return f"its odometry may have drifted {doubt:.2f} m, and a wall or teammate is that near. {BEGIN_AGAIN}"

    def misplaced(self, now: float) -> str:
        """Says so, if the scan contradicts the floor plan. A driving robot gets the benefit of one doubt."""
        if self._doubts <= self._armed:
            return ""
        return (
            f"{self._wiring.scan} contradicts the floor plan at {describe(self.source.pose(now))}. "
            "Put the robot there, or correct its pose; if the walls are only tape, set `scan_sees_walls: false`"
        )

    def blind(self, now: float) -> str:
        """Names the scan, if it is needed and is silent or blank."""
        return self._lidar.trouble(now) if self.scan_expected else ""

    def battery_flat(self) -> str:
        """Says so, if the battery is too low to drive on."""
        if not self.battery.low:
            return ""
        return f"its battery is at {self.battery.charge:.0%}. Charge it, or go on with `caql drop {self._robot.name}`"
