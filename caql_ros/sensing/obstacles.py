"""What the lidar has seen near a robot, and how far the robot can move among it."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.sensing.scan import EchoDue, Scan
from caql_ros.world.floor import rotate
from caql_ros.world.models import RobotModel

LOOKOUT = 0.6  # Metres beyond the robot's edge in which echoes are kept.
SAME_THING = 0.05  # Metres by which two echoes of one thing may differ in range.
# What one scan counts towards showing that a thing has gone. A missing echo is weak proof, since a dark thing, one too
# near, and a fault all give none. So it takes two scans that see past the place, or five with no echo from it.
SEEN_PAST, NO_ECHO = 0.5, 0.2
TURNS = np.arange(1, 11) / 10  # Radians. A Burger at its fastest turns 1 rad after the scan that calls for a stop.
GRAZE = 0.005  # Metres from the outline that count as touching it.


class Obstacles:
    """Echoes on the map. Each stays until sound scans show that it has gone, or the robot has left it behind."""

    def __init__(self, model: RobotModel) -> None:
        self._model = model
        self.points = np.empty((0, 2))
        self.unmapped = np.empty(0, bool)  # Which of the points are from neither a wall nor a teammate.
        self._gone = np.empty(0)  # The proof so far that each has gone, from 0 to 1.

    def forget(self, scan: Scan, echo_due: EchoDue) -> None:
        """Drop what a sound scan replaces or disproves. Silence where an echo is due proves nothing."""
        if not len(self.points):
            return
        offsets = (self.points - scan.origin) @ [1, 1j]
        beams = scan.beams_towards(np.angle(offsets))
        ranges = scan.ranges[beams]
        proof = np.where(ranges <= np.abs(offsets) + SAME_THING, 1.0, SEEN_PAST)
        if (silent := np.isnan(ranges)).any():
            proof[silent] = NO_ECHO * ~echo_due(scan.angles[beams[silent]])
        self._gone += proof
        self._keep(self._gone < 1 - 1e-9)

    def add(self, echoes: np.ndarray, unmapped: np.ndarray, pose: Pose) -> None:
        """Take in the echoes (P, 2) around a robot at `pose`, and which of them are `unmapped`."""
        self.points, self.unmapped = np.vstack([self.points, echoes]), np.append(self.unmapped, unmapped)
        self._gone = np.append(self._gone, np.zeros(len(echoes)))
        self._keep(np.linalg.norm(self.points - pose[:2], axis=1) < self._model.radius + LOOKOUT)

    def _keep(self, kept: np.ndarray) -> None:
        self.points, self.unmapped, self._gone = self.points[kept], self.unmapped[kept], self._gone[kept]


def outside(points: np.ndarray, pose: Pose, model: RobotModel) -> np.ndarray:
    """About how far points (P, 2) are outside the robot's outline: its box, with any corner beyond `radius` cut off."""
    ahead, aside = rotate(points - pose[:2], -pose[2]).T
    box = np.maximum(np.abs(ahead - model.body_x) - model.length / 2, np.abs(aside) - model.width / 2)
    return np.maximum(box, np.hypot(ahead, aside) - model.radius)


def free_ahead(points: np.ndarray, pose: Pose, radius: float) -> float:
    """How far a disc can drive straight on before it touches two of the `points`. One alone is taken for noise."""
    ahead, aside = rotate(points - pose[:2], -pose[2]).T
    in_lane = (ahead > 0) & (np.abs(aside) < radius)
    gaps = np.sort(ahead[in_lane] - np.sqrt(radius**2 - aside[in_lane] ** 2))
    return max(0.0, float(gaps[1])) if len(gaps) > 1 else math.inf


def free_to_turn(points: np.ndarray, pose: Pose, model: RobotModel) -> tuple[bool, bool]:
    """Whether a turn in place, to the left and to the right, could be stopped before it touches two of the `points`."""
    points = points[np.linalg.norm(points - pose[:2], axis=1) < model.radius]
    if len(points) < 2:
        return True, True
    limit = np.minimum(outside(points, pose, model), GRAZE)  # So that a robot may turn away from what it grazes.

    def free(turns: np.ndarray) -> bool:
        return all((outside(points, (*pose[:2], pose[2] + turn), model) < limit).sum() < 2 for turn in turns)

    return free(TURNS), free(-TURNS)
