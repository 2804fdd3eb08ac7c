"""How wrong odometry is, and how wrong the pose may therefore be: an extended Kalman filter.

Most of odometry's error is steady, such as a wheel that is a little small. So the state holds those errors beside the
pose. Scans teach them, and they keep the pose good for some metres where no scan fixes it.
"""

from __future__ import annotations

import cmath

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.sensing.matching import Match

# After x, y and heading, the state has: the share by which distances are short; metres slid to the left for each metre;
# the share by which turns are short; radians veered for each metre; and the seconds by which a scan trails odometry.
SCALE, SLIDE, TURN, VEER, LAG = range(3, 8)
# Standard deviations, in the state's units.
UNCALIBRATED = np.array([0.03, 0.01, 0.03, 0.03, 0.1])  # Of the steady errors, before any scan.
PLACED = 0.03  # m and rad, of a robot that was put on its mark by hand.
PER_METRE = np.array([0.01, 0.01, 0.01, 0.004, 0.002, 0.004, 0.004, 0.002])  # Added by a metre: slip, and new floor.
PER_RADIAN = np.array([0.004, 0.004, 0.015, 0.0, 0.0, 0.002, 0.0, 0.0])
PER_SCAN = 0.003  # m and rad. The same wall is as wrong in every scan, so looking again never makes a pose exact.


class DriftFilter:
    """The caller keeps the pose itself, and moves it by what `predict` and `update` return."""

    def __init__(self) -> None:
        self._state = np.zeros(8)  # Its first three entries stay zero.
        self._covariance = np.diag(np.r_[PLACED, PLACED, PLACED, UNCALIBRATED] ** 2)

    @property
    def spread(self) -> np.ndarray:
        """(2, 2): the covariance of the position."""
        return self._covariance[:2, :2]

    def place(self, deviation: float) -> None:
        """Forget how well the pose was known. Its position and heading now have this standard deviation."""
        self._covariance[:3] = self._covariance[:, :3] = 0
        self._covariance[:3, :3] = deviation**2 * np.eye(3)

    def loosen(self, deviation: float) -> None:
        """Allow for a motion that odometry has missed, with this standard deviation in metres and radians."""
        self._covariance[:3, :3] += deviation**2 * np.eye(3)

    def predict(self, heading: float, step: Pose) -> Pose:
        """The motion that odometry's `step` (ahead, left, turn) stands for, from a pose with this `heading`."""
        ahead, left, turn = step
        scale, slide, turn_scale, veer = self._state[SCALE:LAG].tolist()
        moved = cmath.rect(ahead, heading)
        change = np.eye(8)
        change[:2, 2] = change[:2, SLIDE] = -moved.imag, moved.real
        change[:2, SCALE] = moved.real, moved.imag
        change[2, TURN], change[2, VEER] = turn, ahead
        noise = np.diag(abs(ahead) * PER_METRE**2 + abs(turn) * PER_RADIAN**2)
        self._covariance = change @ self._covariance @ change.T + noise
        return ahead * (1 + scale), left + ahead * slide, turn * (1 + turn_scale) + ahead * veer

    def expect(self, pose: Pose, velocity: np.ndarray) -> tuple[Pose, np.ndarray]:
        """The pose from which a scan that arrives now was taken, and its covariance. `velocity` (3,) is on the map."""
        observe = _observation(velocity)
        return (pose + observe @ self._state).tolist(), observe @ self._covariance @ observe.T

    def update(self, match: Match, velocity: np.ndarray) -> np.ndarray:
        """Take in a match that began from what `expect` gave. Returns the correction (3,) of the pose, on the map."""
        observe = _observation(velocity)
        prior = observe @ self._covariance @ observe.T
        posterior = np.linalg.inv(np.linalg.inv(prior) + match.information)
        gain = np.linalg.solve(prior, observe @ self._covariance).T  # How the state follows the scan's pose.
        self._covariance -= gain @ (prior - posterior) @ gain.T
        self._covariance = (self._covariance + self._covariance.T) / 2
        self._covariance[:2, :2] += PER_SCAN**2 * match.fixed @ match.fixed.T
        self._covariance[2, 2] += PER_SCAN**2
        correction = gain @ match.shift
        self._state[SCALE:] += correction[SCALE:]
        return correction[:SCALE]


def _observation(velocity: np.ndarray) -> np.ndarray:
    """(3, 8): how a scan's pose follows from the state."""
    observe = np.eye(3, 8)
    observe[:, LAG] = -velocity
    return observe
