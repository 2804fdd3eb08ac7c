"""What a laser scan says: whether the robot is where it believes, and whether something is in its way."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from caql_ros.control.frames import compose
from caql_ros.control.messages import Pose
from caql_ros.world.floor import Floor, rotate

SILENT = 0.6  # Seconds: three turns of a TurtleBot3's lidar.
BEAMS = 72  # Compared with the floor plan.
RANGE = 3.0  # Metres within which every TurtleBot's lidar sees a wall.
THROUGH = 0.15  # The share of beams that may pass through walls, as they do at glass and open doors.
FOUND = 0.25  # The share of the walls in range that must be seen. People and furniture may hide the rest.
LOOKOUT = 0.6  # Metres beyond the robot's edge in which obstacles are kept.
COMPASS = np.array([(math.cos(angle), math.sin(angle)) for angle in np.arange(8) * math.pi / 4])


@dataclass(frozen=True)
class Scan:
    """Beams on the map: from `origin` (2,) at `angles` (B,), with `ranges` (B,) that are NaN without an echo."""

    origin: np.ndarray
    angles: np.ndarray
    ranges: np.ndarray

    @staticmethod
    def taken_from(pose: Pose, mount: Pose, angles: np.ndarray, ranges: np.ndarray) -> Scan:
        """The scan of a lidar at `mount` on a robot at `pose`."""
        x, y, heading = compose(pose, mount)
        return Scan(np.array([x, y]), heading + angles, ranges)

    @property
    def echoes(self) -> np.ndarray:
        """Where the beams ended, (B, 2)."""
        return self.origin + self.ranges[:, None] * np.column_stack([np.cos(self.angles), np.sin(self.angles)])


def contradicts(scan: Scan, floor: Floor, margin: float) -> bool:
    """Whether the scan cannot have been taken where it is placed.

    An echo short of a wall proves nothing, since it may be a person. One beyond a wall does, unless it lies on
    another: keep-out areas are walls that a beam crosses.
    """
    pick = slice(None, None, max(1, len(scan.angles) // BEAMS))
    angles, ranges, echoes = scan.angles[pick], scan.ranges[pick], scan.echoes[pick]
    walls = floor.ray(scan.origin, angles, RANGE)
    in_range, heard = walls < RANGE, ~np.isnan(ranges)
    ranges, echoes = ranges[heard], echoes[heard]
    tolerance = margin + 0.05 + 0.03 * ranges
    # On a wall's face: near a wall, and near free floor too, which a point deep inside a block is not.
    near_floor = (floor.distance(echoes[:, None] + tolerance[:, None, None] * COMPASS) > 0).any(axis=1)
    on_wall = near_floor & (floor.distance(echoes) < tolerance)
    through = in_range[heard] & ~on_wall & (ranges > walls[heard])
    return bool(through.sum() > THROUGH * len(angles) or on_wall.sum() < FOUND * in_range.sum() - 2)


def nearby(scan: Scan, pose: Pose, radius: float) -> np.ndarray:
    """The echoes (P, 2) near a robot at `pose`, without those from its own body."""
    echoes = scan.echoes
    away = np.linalg.norm(echoes - pose[:2], axis=1)
    return echoes[(away > radius) & (away < radius + LOOKOUT)]


def unmapped(echoes: np.ndarray, floor: Floor, margin: float, team: np.ndarray) -> np.ndarray:
    """The echoes that are from no wall, and from no teammate's (x, y, reach) in `team`."""
    teammate = (np.linalg.norm(echoes[:, None] - team[:, :2], axis=2) < team[:, 2]).any(axis=1)
    return echoes[~teammate & (floor.distance(echoes) > margin + 0.02)]


def free_ahead(points: np.ndarray, pose: Pose, radius: float) -> float:
    """How far a disc can drive straight on before it touches two of the `points`. One alone is taken for noise."""
    if len(points) < 2:
        return math.inf
    ahead, aside = rotate(points - pose[:2], -pose[2]).T
    in_lane = (ahead > 0) & (np.abs(aside) < radius)
    gaps = np.sort(ahead[in_lane] - np.sqrt(radius**2 - aside[in_lane] ** 2))
    return max(0.0, float(gaps[1])) if len(gaps) > 1 else math.inf
