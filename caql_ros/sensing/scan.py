"""What a laser scan says when it is held against the floor plan."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.sensing.frames import compose
from caql_ros.world.floor import Floor
from caql_ros.world.plane import to_complex

BEAMS = 72  # Compared with the floor plan.
RANGE = 3.0  # Metres within which every TurtleBot's lidar sees a wall.
THROUGH = 0.15  # The share of beams that may pass through walls, as they do at glass and open doors.
FOUND = 0.25  # The share of the walls in range that must be seen. People and furniture may hide the rest.
PIXEL = 0.1  # Metres by which a keep-out box may have grown, where it was drawn into a turned map.
BEARING_ERROR = 0.03  # rad, from the error in the heading. It moves a far echo more than a near one.
TEAMMATE_MOTION = 0.12  # Metres that a teammate may be from its shared pose by the time that a scan shows it.
EchoDue = Callable[[np.ndarray], np.ndarray]
"""Which of the beams at these angles must meet a wall. It is asked only about beams without an echo, to save time."""
NEAR = 0.2  # Metres beyond a margin, past which no echo is of a wall. It bounds the floor's table of distances.
COMPASS = np.array([(0, 0), *((math.cos(angle), math.sin(angle)) for angle in np.arange(8) * math.pi / 4)])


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

    @cached_property
    def heard(self) -> np.ndarray:
        """Which beams (B,) have an echo."""
        return np.isfinite(self.ranges)

    @cached_property
    def echoes(self) -> np.ndarray:
        """Where the beams ended, (B, 2)."""
        return self.origin + self.ranges[:, None] * np.column_stack([np.cos(self.angles), np.sin(self.angles)])

    def only(self, beams: np.ndarray | slice) -> Scan:
        """Some of the beams."""
        return Scan(self.origin, self.angles[beams], self.ranges[beams])

    def beams_towards(self, angles: np.ndarray) -> np.ndarray:
        """The index of the beam nearest to each of these directions."""
        order = np.argsort(self.angles % math.tau)
        after = np.searchsorted(self.angles[order] % math.tau, angles % math.tau)
        left, right = order[after % len(order)], order[after - 1]
        return np.where(np.cos(angles - self.angles[left]) > np.cos(angles - self.angles[right]), left, right)


def on_keep_out(points: np.ndarray, keep_out: Sequence[Sequence[float]]) -> np.ndarray:
    """Which points (P, 2) are in a keep-out box or on its edge."""
    points, boxes = points[:, None], np.reshape(keep_out, (-1, 4))
    return ((points > boxes[:, :2] - PIXEL) & (points < boxes[:, 2:] + PIXEL)).all(axis=2).any(axis=1)


def echo_due(floor: Floor, keep_out: Sequence[Sequence[float]], origin: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """Which beams (B,) must meet a wall. A `keep_out` box may be a stairwell or glass, which gives no echo."""
    return _due(Scan(origin, angles, floor.ray(origin, angles, RANGE)), floor, keep_out)


def _due(expected: Scan, floor: Floor, keep_out: Sequence[Sequence[float]]) -> np.ndarray:
    due = expected.ranges < RANGE
    if len(keep_out):
        on_box = on_keep_out(expected.echoes, keep_out)
        outer_walls = Floor(floor.bounds, np.empty((0, 4)), floor.yaw)
        due[on_box] = outer_walls.ray(expected.origin, expected.angles[on_box], RANGE) < RANGE
    return due


def fit(scan: Scan, floor: Floor, margin: float, keep_out: Sequence[Sequence[float]] = ()) -> float | None:
    """The share of the scan's echoes that lie on walls, or None if it cannot have been taken where it is placed.

    An echo short of a wall proves nothing, since it may be a person. One beyond a wall does, unless it lies on
    another: keep-out areas are walls that a beam crosses.
    """
    scan = scan.only(slice(None, None, max(1, len(scan.angles) // BEAMS)))
    angles, ranges, echoes, heard = scan.angles, scan.ranges, scan.echoes, scan.heard
    walls = floor.ray(scan.origin, angles, RANGE)
    due, in_range = _due(Scan(scan.origin, angles, walls), floor, keep_out), walls < RANGE
    ranges, echoes = ranges[heard], echoes[heard]
    tolerance = margin + np.minimum(0.05 + BEARING_ERROR * ranges, NEAR)
    # On a wall's face: near a wall, and near free floor too, which a point deep inside a block is not.
    on_wall = np.abs(ranges - walls[heard]) < tolerance * in_range[heard]
    rest, reach = echoes[~on_wall], tolerance[~on_wall]
    clearances = floor.distance(rest[:, None] + reach[:, None, None] * COMPASS, margin + NEAR)
    on_wall[~on_wall] = (clearances[:, 0] < reach) & (clearances > 0).any(axis=1)
    through = in_range[heard] & ~on_wall & (ranges > walls[heard])
    if through.sum() > THROUGH * len(angles) or on_wall.sum() < FOUND * due.sum() - 2:
        return None
    return float(on_wall.sum() / max(len(on_wall), 1))


def of_teammate(scan: Scan, team: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Which beams (B,) end on a teammate. `team` (T,) is complex, and NaN where a position is unknown."""
    furthest = np.max(scan.ranges, where=scan.heard, initial=0)
    near = np.abs(team - complex(*scan.origin)) < furthest + radii + TEAMMATE_MOTION
    reach = radii[near] + TEAMMATE_MOTION + BEARING_ERROR * scan.ranges[:, None]
    return (np.abs(to_complex(scan.echoes)[:, None] - team[near]) < reach).any(axis=1)


def unmapped(scan: Scan, floor: Floor, margin: float, team: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Which beams (B,) end on neither a wall nor a teammate."""
    off_walls = floor.distance(scan.echoes, margin + NEAR) >= margin + np.minimum(BEARING_ERROR * scan.ranges, NEAR)
    return off_walls & ~of_teammate(scan, team, radii)
