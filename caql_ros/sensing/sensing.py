"""All that a real base senses, as the one `Senses` that its guard acts on."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.sensing import obstacles, scan
from caql_ros.sensing.amcl_anchor import AmclAnchor
from caql_ros.sensing.anchor import Anchor
from caql_ros.sensing.battery import Battery
from caql_ros.sensing.frames import ORIGIN, describe
from caql_ros.sensing.lidar import FEWEST, Lidar
from caql_ros.sensing.matched_odometry import MatchedOdometry
from caql_ros.sensing.pose_sources import BEGIN_AGAIN, STALE, Amcl, MotionCapture, Odometry, PoseSource
from caql_ros.sensing.senses import Senses
from caql_ros.sensing.surfaces import Surfaces
from caql_ros.sensing.wiring import Wiring
from caql_ros.world.plane import to_complex, to_rows
from caql_ros.world.scenario import Robot, Scenario

FIXED = 0.03  # Metres of doubt that any pose has, and that the robot's margin is there for.
FLAT = 0.5  # The share of `battery_low` at which a robot stops where it is. The rest is for driving home.


def pose_source(scenario: Scenario, robot: Robot, wiring: Wiring) -> PoseSource:
    """The source that the robot's `localization` names."""
    if wiring.localization == "mocap":
        return MotionCapture(wiring.mocap, wiring.mocap_up, wiring.mocap_origin)
    if wiring.localization == "truth":
        return PoseSource(wiring.odom)
    if wiring.localization == "amcl":
        return Amcl(wiring.odom, wiring.amcl_pose)
    odometry = wiring.odom, wiring.odometry_budget, (*robot.start, robot.heading)
    if not (wiring.scan and wiring.scan_sees_walls):
        return Odometry(*odometry)
    # Beside a map, a box is drawn with room to spare round whatever it stands for. Without one, it is the wall.
    return MatchedOdometry(*odometry, Surfaces(scenario.floor, scenario.keep_out if scenario.map_file else ()))


class Sensing:
    """One robot's pose source, lidar and battery. Every `now` is the time of receipt on this machine.

    `memory` is the file in which odometry's anchor outlives the process.
    """

    def __init__(self, scenario: Scenario, index: int, wiring: Wiring, memory: Path | None = None) -> None:
        self._floor, self._robot, self._wiring = scenario.floor, scenario.robots[index], wiring
        self._keep_out = scenario.keep_out
        self.source = pose_source(scenario, self._robot, wiring)
        self.anchor = Anchor(self.source, memory) if isinstance(self.source, Odometry) else None
        if isinstance(self.source, Amcl):
            self.anchor = AmclAnchor(self.source, (*self._robot.start, self._robot.heading), memory)
        self.battery = Battery(wiring.battery_low, wiring.battery_in_percent)
        self._reserve = Battery(FLAT * wiring.battery_low, wiring.battery_in_percent)
        self.scan_expected = wiring.scan_required
        self._teammates = np.arange(len(scenario.robots)) != index
        self._team = np.full(len(scenario.robots) - 1, complex(np.nan))  # Where each was last seen.
        self._radii = scenario.radii[self._teammates]
        self._lidar = Lidar(wiring.scan, proven=wiring.simulated)
        self._obstacles = obstacles.Obstacles(self._robot.model)
        self._doubts = 0  # Scans in a row that contradicted the floor plan.
        self._armed = False

    def read_scan(self, now: float, angles: np.ndarray, ranges: np.ndarray, age: float = 0.0) -> None:
        """Take in a scan, with NaN for a beam without an echo. It is known to be `age` seconds older than odometry."""
        self.scan_expected = True
        if isinstance(self.source, MatchedOdometry):
            self.source.has_lidar = True
        if self.source.lost(now):
            return
        robot, mount, pose = self._robot, self._wiring.scan_mount, self.source.seen(now - age)
        aboard = scan.Scan.taken_from(ORIGIN, mount, angles, ranges).echoes
        ranges = np.where(obstacles.outside(aboard, ORIGIN, robot.model) < 0, np.nan, ranges)  # Its own body.
        beams = scan.Scan.taken_from(pose, mount, angles, ranges)
        due = partial(self._echo_due, beams.origin)
        sound, blank = self._lidar.judge(now, beams, pose, due), beams.heard.sum() < FEWEST
        if self._wiring.scan_sees_walls and not blank:
            usable = sound & beams.heard & ~scan.of_teammate(beams, self._team, self._radii)
            self._compare(now - age, angles, ranges, to_complex(aboard[usable]))
            pose = self.source.seen(now - age)
            beams = scan.Scan.taken_from(pose, mount, angles, ranges)
        if sound and not blank:
            # Glass may give no echo where one is due. Disarming lets the robot forget what stood before it.
            self._obstacles.forget(beams, lambda angles: due(angles) & self._armed)
        beams = beams.only(ranges < robot.model.radius + obstacles.LOOKOUT)
        unmapped = scan.unmapped(beams, self._floor, robot.margin, self._team, self._radii)
        self._obstacles.add(beams.echoes, unmapped, pose)

    def _echo_due(self, origin: np.ndarray, angles: np.ndarray) -> np.ndarray:
        return scan.echo_due(self._floor, self._keep_out, origin, angles) & self._wiring.scan_sees_walls

    def _compare(self, now: float, angles: np.ndarray, ranges: np.ndarray, echoes: np.ndarray) -> None:
        """Hold a scan against the floor plan, to check any pose. Its usable `echoes` correct odometry."""

        def fit(place: Pose) -> float | None:
            there = scan.Scan.taken_from(place, self._wiring.scan_mount, angles, ranges)
            return scan.fit(there, self._floor, self._robot.margin, self._keep_out)

        source, corrected = self.source, False
        if isinstance(source, MatchedOdometry) and self.anchor and self.anchor.tied:
            corrected = source.correct(now, echoes, lambda place: fit(place) is not None)
        if corrected:
            self._doubts = 0
        # A lidar takes up to 0.2 s to go round, so a turn smears its scan.
        elif not source.reckoning.turned_within(now, 0.5):
            self._doubts = 0 if fit(source.seen(now)) is not None else self._doubts + 1
            if self.anchor:
                self.anchor.weigh(now, fit)

    def locate(self, now: float, armed: bool, others: np.ndarray) -> tuple[Pose | None, str]:
        """The pose, and why the robot may not drive by it. `others` (N, 2) are the team's positions, or NaN."""
        team = to_complex(others[self._teammates])
        self._team, self._armed = np.where(np.isnan(team), self._team, team), armed
        if lost := self.source.lost(now) or self.unplaced(now):
            return None, lost
        pose = self.source.pose(now)
        return pose, self.misplaced(now) or self.blind(now) or self.source.hold() or self._adrift(pose)

    def read_battery(self, now: float, percentage: float, voltage: float | None = None) -> None:
        """Take in a `BatteryState`'s fields."""
        for battery in (self.battery, self._reserve):
            battery.read(now, percentage, voltage)

    def sense(self, now: float, armed: bool, others: np.ndarray) -> Senses:
        """This tick's senses, with the arguments of `locate`."""
        fault = self.source.take_fault()
        if not self._armed:  # People carry a disarmed robot about.
            fault = ""
            self.source.tracker.forgive()
        (pose, hold), unrest = self.locate(now, armed, others), self.unrest(now)
        if pose is None:
            return Senses(None, hold, fault, unrest=unrest, battery_low=self.battery.low, charge=self.battery.charge)
        model, near = self._robot.model, self._obstacles
        return Senses(
            pose,
            hold or self.battery_flat() or (unrest if not armed and self.source.reckoning.resting(now) else ""),
            fault,
            free_ahead=obstacles.free_ahead(near.points[near.unmapped], pose, model.radius),
            clear_ahead=obstacles.free_ahead(near.points, pose, model.radius),
            free_to_turn=obstacles.free_to_turn(near.points, pose, model),
            unrest=unrest,
            battery_low=self.battery.low,
            charge=self.battery.charge,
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
        """Says so, if odometry may have drifted as far as the nearest wall or teammate."""
        if not isinstance(self.source, Odometry):
            return ""
        radius, along = self.source.doubt(self._wiring.odometry_drift)
        if not radius or (along and abs(along) < FIXED):
            return ""
        places = complex(*pose[:2]) + along * np.linspace(-1, 1, 3 + 2 * int(abs(along) / self._robot.model.radius))
        to_team = np.abs(places[:, None] - self._team) - self._radii
        room = (
            np.fmin.reduce(to_team, axis=None, initial=self._floor.distance(to_rows(places)).min())
            - self._robot.model.radius
        )
        # Across a corridor the scan fixes the pose, so the walls that do so are no danger.
        if room > (0 if along and radius < FIXED else radius):
            return ""
        drift = max(radius, abs(along))
        return f"its odometry may have drifted {drift:.2f} m, and a wall or teammate is that near. {BEGIN_AGAIN}"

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
        if not self._reserve.low:
            return ""
        return f"its battery is at {self.battery.charge:.0%}. Charge it, or go on with `caql drop {self._robot.name}`"
