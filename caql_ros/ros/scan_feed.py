"""A robot's lidar, as its Pilot takes it. Whether the lidar is fit to drive on is for the guard to judge."""

from __future__ import annotations

import math

import numpy as np
from sensor_msgs.msg import LaserScan

from caql_ros.messages import Status
from caql_ros.ros import protocol
from caql_ros.ros.node import RobotNode
from caql_ros.sensing.resampling import from_centre, nearest_only
from caql_ros.sensing.wiring import simulated_wiring, wiring_of

TURNING = 0.5  # rad/s. A scan is some 0.1 s old, so a faster turn moves a wall 1 m away by more than a margin.
SMEARED_FOR = 0.4  # s after a turn: the lidar's delay, and its own turn.
BLANKS = 3  # Blank scans in a row, after which the guard holds a robot unless it is in an open hall.


class ScanFeed:
    """Keeps the latest scan until it is taken."""

    def __init__(self, node: RobotNode) -> None:
        rehearsal = node.scenario.rehearsal
        wiring = simulated_wiring(node.robot, rehearsal) if node.settings.simulated else wiring_of(node.robot)
        self._mount, self._model = wiring.scan_mount, node.robot.model
        self._scan: LaserScan | None = None
        self._turned_at = -math.inf
        self._blanks = 0
        if wiring.scan:
            node.create_subscription(LaserScan, wiring.scan, self._hear, protocol.LATEST)

    def take(self, status: Status) -> np.ndarray | None:
        """The ranges that `Pilot.drive` takes at the tick of this `status`, if a scan has come since the last."""
        if abs(status.command[1]) > TURNING:
            self._turned_at = status.time
        scan, self._scan = self._scan, None
        if scan is None:
            return None
        angles, ranges = protocol.beams(scan)
        self._blanks = 0 if np.isfinite(ranges).any() else self._blanks + 1
        if 0 < self._blanks < BLANKS or len(ranges) < 2 or not np.isfinite(angles).all():
            return None
        ranges = from_centre(angles, ranges, self._mount, self._model)
        return nearest_only(ranges) if status.time - self._turned_at < SMEARED_FOR else ranges

    def _hear(self, scan: LaserScan) -> None:
        self._scan = scan
