"""Odometry that each scan corrects against the floor plan."""

from __future__ import annotations

import cmath
import copy
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from caql_ros.motion.unicycle import Pose, relative, wrap
from caql_ros.sensing.drift import PLACED, UNCALIBRATED, DriftFilter
from caql_ros.sensing.frames import compose, frame_that_puts
from caql_ros.sensing.matching import GATE, WITNESSES, Matcher
from caql_ros.sensing.pose_sources import Doubt, Odometry
from caql_ros.sensing.surfaces import REACH, Surfaces

SWEEP = 0.2  # Seconds in which a TurtleBot3's lidar goes round.
SWERVE = 0.25  # Radians turned in the last half second, above which a scan is too smeared to match.
MOST_ECHOES = 360  # More only cost time.
FRESH = 0.1  # Metres from a fix within which no doubt counts. Even wheels that slip by a tenth add only 1 cm.
BUMPED = 0.05  # m and rad: the standard deviation of a jolt that the wheels miss, as on a cable or a sill.
BEHIND = 0.05  # The share of the echoes that must lie behind walls before such a jolt is looked for.


class MatchedOdometry(Odometry):
    """Its budget and its doubt count from the last scan that fixed the pose."""

    def __init__(self, topic: str, budget: float, start: Pose, surfaces: Surfaces) -> None:
        super().__init__(topic, budget, start)
        self._surfaces, self._filter = surfaces, DriftFilter()
        self.has_lidar = False  # A model of the user's own may have none, and then nothing measures its drift.

    def read(self, now: float, reading: Pose) -> None:
        before, frame = self.tracker.seen, self.frame
        super().read(now, reading)
        # A frame that has changed has just taken back a jump or a gyro's creep, and neither is motion.
        if self.anchored and self.frame == frame and self.tracker.seen != before:
            pose = compose(frame, before)
            step = self._filter.predict(pose[2], relative(self.tracker.seen, before))
            self.frame = frame_that_puts(self.tracker.seen, at=compose(pose, step))

    def anchor(self, frame: Pose, spent: float = 0.0, turned: float = 0.0, lever: float = 0.0) -> None:
        super().anchor(frame, spent, turned, lever)
        self._filter.place(PLACED + UNCALIBRATED[0] * spent)

    def doubt(self, drift: float) -> Doubt:
        if not self.has_lidar or self.on_mark:
            return super().doubt(drift)
        if self.spent < FRESH:
            return Doubt(0.0)
        variances, axes = np.linalg.eigh(self._filter.spread)
        least, most = GATE * np.sqrt(variances)
        return Doubt(least, most * complex(*axes[:, 1]))

    def correct(self, now: float, echoes: np.ndarray, fits: Callable[[Pose], bool]) -> bool:
        """Take in a scan's `echoes` (E,), complex and in the robot's frame. Returns whether they corrected the pose.

        A match is used only if the whole scan `fits` the floor plan there.
        """
        headings = [pose[2] for _, pose in self._recent]
        if sum(abs(wrap(b - a)) for a, b in pairwise(headings)) > SWERVE:
            return False
        echoes = echoes[np.abs(echoes) < REACH]
        echoes = echoes[:: 1 + len(echoes) // (MOST_ECHOES + 1)]
        pose, velocity = self.tracked(now), self._velocity()
        walls, normals = self._surfaces.facing(complex(*pose[:2]))
        if min(len(echoes), len(walls)) < WITNESSES:
            return False
        matcher = Matcher(echoes, walls, normals, smear=abs(velocity[2]) * SWEEP / 12**0.5)
        belief = self._filter
        match = matcher.match(*belief.expect(pose, velocity))
        if match.behind_walls > BEHIND * len(echoes):
            bumped = copy.deepcopy(belief)
            bumped.loosen(BUMPED)
            wider = matcher.match(*bumped.expect(pose, velocity))
            if wider.behind_walls < match.behind_walls / 2 and wider.on_walls > match.on_walls:
                belief, match = bumped, wider
        if not (match.fixed.size and fits(belief.expect(pose, velocity)[0] + match.shift)):
            return False
        self._filter = belief
        corrected = (pose + belief.update(match, velocity)).tolist()
        self.frame = frame_that_puts(self.tracker.expected(now), at=corrected)
        if match.fixed.shape[1] == 2:
            super().anchor(self.frame)
        return True

    def _velocity(self) -> np.ndarray:
        """(3,): x, y and heading a second on the map, over the lidar's last turn."""
        end, last = self._recent[-1]
        begin, first = next(entry for entry in self._recent if entry[0] > end - 1.1 * SWEEP)
        moved = complex(last[0] - first[0], last[1] - first[1]) * cmath.rect(1, self.frame[2])
        return np.array([moved.real, moved.imag, wrap(last[2] - first[2])]) / max(end - begin, SWEEP / 4)
