"""What a laser scan says when it is held against the floor plan."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.sensing.frames import compose
from caql_ros.world.floor import Floor

BEAMS = 72  # Compared with the floor plan.
RANGE = 3.0  # Metres within which every TurtleBot's lidar sees a wall.
THROUGH = 0.15  # The share of beams that may pass through walls, as they do at glass and open doors.
FOUND = 0.25  # The share of the walls in range that must be seen. People and furniture may hide the rest.
PIXEL = 0.1  # Metres by which a keep-out box may have grown, where it was drawn into a turned map.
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


def echo_due(scan: Scan, floor: Floor, keep_out: Sequence[Sequence[float]] = ()) -> np.ndarray:
    """Which beams (B,) must meet a wall. A `keep_out` box may be a stairwell or glass, which gives no echo."""
    walls = floor.ray(scan.origin, scan.angles, RANGE)
    ends, boxes = Scan(scan.origin, scan.angles, walls).echoes[:, None], np.reshape(keep_out, (-1, 4))
    on_box = ((ends > boxes[:, :2] - PIXEL) & (ends < boxes[:, 2:] + PIXEL)).all(axis=2).any(axis=1)
    outer_walls = Floor(floor.bounds, np.empty((0, 4)), floor.yaw).ray(scan.origin, scan.angles, RANGE)
    return np.where(on_box, outer_walls, walls) < RANGE


def fit(scan: Scan, floor: Floor, margin: float, keep_out: Sequence[Sequence[float]] = ()) -> float | None:
    """The share of the scan's echoes that lie on walls, or None if it cannot have been taken where it is placed.

    An echo short of a wall proves nothing, since it may be a person. One beyond a wall does, unless it lies on
    another: keep-out areas are walls that a beam crosses.
    """
    pick = slice(None, None, max(1, len(scan.angles) // BEAMS))
    angles, ranges, echoes = scan.angles[pick], scan.ranges[pick], scan.echoes[pick]
    walls = floor.ray(scan.origin, angles, RANGE)
    due = echo_due(Scan(scan.origin, angles, ranges), floor, keep_out)
    in_range, heard = walls < RANGE, ~np.isnan(ranges)
    ranges, echoes = ranges[heard], echoes[heard]
    tolerance = margin + 0.05 + 0.03 * ranges
    # On a wall's face: near a wall, and near free floor too, which a point deep inside a block is not.
    near_floor = (floor.distance(echoes[:, None] + tolerance[:, None, None] * COMPASS) > 0).any(axis=1)
    on_wall = near_floor & (floor.distance(echoes) < tolerance)
    through = in_range[heard] & ~on_wall & (ranges > walls[heard])
    if through.sum() > THROUGH * len(angles) or on_wall.sum() < FOUND * due.sum() - 2:
        return None
    return float(on_wall.sum() / max(len(on_wall), 1))


def unmapped(echoes: np.ndarray, floor: Floor, margin: float, team: np.ndarray) -> np.ndarray:
    """Which echoes are from no wall, and from no teammate's (x, y, reach) in `team`."""
    teammate = (np.linalg.norm(echoes[:, None] - team[:, :2], axis=2) < team[:, 2]).any(axis=1)
    return ~teammate & (floor.distance(echoes) > margin + 0.02)
