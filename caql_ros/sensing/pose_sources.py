"""Where a real robot is on the map: by odometry from its start, by motion capture, or by AMCL and odometry."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from caql_ros.motion.unicycle import Pose, relative, wrap
from caql_ros.sensing.frames import ORIGIN, STANDING, compose, differ, frame_that_puts
from caql_ros.sensing.reckoning import Reckoning
from caql_ros.sensing.tracker import Tracker

STALE = 0.25  # Seconds without a reading.
MAX_TILT = math.radians(25)
MARKER_HEIGHTS = (-0.3, 1.5)  # Metres above the motion capture's origin.
AMCL_BUDGET = 1.0  # Metres without an update. AMCL's own default is one every 0.25 m.
AMCL_JUMP = (0.3, 0.5)  # Metres and radians that one update may correct.
CREEP = 0.02  # rad/s. A gyro's bias turns the reported heading more slowly than this, and a hand faster.
WATCHED = 0.5  # Seconds over which the readings must stay put, beyond their noise, for a base to count as standing.
BEGIN_AGAIN = "Put the robots on their marks and run `caql arm --on-mark`"


class Doubt(NamedTuple):
    """The robot is within `radius` metres of the line that reaches `along` to either side of its pose."""

    radius: float
    along: complex = 0j


class PoseSource:
    """Readings from `topic`, tracked in their own frame, which lies at `frame` on the map."""

    def __init__(self, topic: str, frame: Pose = ORIGIN) -> None:
        self.topic, self.frame = topic, frame
        self.reckoning = Reckoning()
        self.tracker = Tracker(self.reckoning)
        self._unusable = self._fault = ""
        self._recent: deque[tuple[float, Pose]] = deque()

    def read(self, now: float, reading: Pose) -> None:
        """Take in a reading that arrived at `now`."""
        if not all(map(math.isfinite, reading)):
            self._unusable = f"{self.topic} is not finite. Check that its publisher still tracks the robot"
            return
        self._unusable = ""
        if self._is_jump(now, reading):
            self._jumped(now, reading)
            self.tracker.restart(now, reading)
        self.tracker.read(now, reading)
        self._recent.append((now, self.tracker.seen))
        while now - self._recent[0][0] > WATCHED:
            self._recent.popleft()

    def moving(self) -> bool:
        """Whether the latest readings show motion, whoever commands it."""
        if not self._recent:
            return False
        noise = 3 * self.tracker.noise
        return differ(self._recent[-1][1], self._recent[0][1], (STANDING[0] + noise, STANDING[1] + noise))

    def lost(self, now: float) -> str:
        """Why there is no pose, if there is none."""
        if now - self.tracker.heard > STALE or not self.tracker.ready:
            return self._unusable or f"no pose on {self.topic}"
        return self._unusable

    def hold(self) -> str:
        """Why the pose, though there is one, is not good enough to drive by."""
        return ""

    def pose(self, now: float) -> Pose:
        """The map pose to steer and guard by."""
        return compose(self.frame, self.tracker.pose(now))

    def seen(self, now: float) -> Pose:
        """The map pose at the moment that a reading arriving `now` shows."""
        return compose(self.frame, self.tracker.expected(now))

    def take_fault(self) -> str:
        """What has gone wrong since the last call."""
        fault, self._fault = self._fault, ""
        if self.tracker.contradicted:
            self.tracker.forgive()
            return fault or (
                f"the motion on {self.topic} contradicts the commands. "
                "Check that the robot is not stuck or pushed, its motors are on, and its axes and heading are right"
            )
        return fault

    def _is_jump(self, now: float, reading: Pose) -> bool:
        return self.tracker.is_jump(now, reading)

    def _jumped(self, now: float, reading: Pose) -> None:
        self._fault = f"the pose on {self.topic} jumped. Check that it shows where the robot is"


class MotionCapture(PoseSource):
    """Absolute poses, from a system whose `up` axis is y or z."""

    def __init__(self, topic: str, up: str, origin: Pose) -> None:
        super().__init__(topic, origin)
        self._up = up

    def read_body(self, now: float, position: Sequence[float], quaternion: Sequence[float]) -> None:
        """Take in a rigid body's (x, y, z) and (x, y, z, w). The body's x axis points forward."""
        if not (all(map(math.isfinite, (*position, *quaternion))) and any(quaternion)):
            self._unusable = f"{self.topic} is not tracked. Check that the cameras see the robot's markers"
        elif pose := _on_the_floor(position, quaternion, self._up):
            self.read(now, pose)
        else:
            other = "z" if self._up == "y" else "y"
            fix = f"set `mocap_up: {other}`" if _on_the_floor(position, quaternion, other) else "check its rigid body"
            self._unusable = f"{self.topic} shows the robot tilted or off the floor. If it stands on the floor, {fix}"


def _on_the_floor(position: Sequence[float], quaternion: Sequence[float], up: str) -> Pose | None:
    """A rigid body's pose in the plane, or None if with this axis up it is tilted or off the floor."""
    (x, y, z), (qx, qy, qz, qw) = position, quaternion
    if up == "y":
        y, z, qy, qz = -z, y, -qz, qy
    norm = qx * qx + qy * qy + qz * qz + qw * qw
    # Either of the body's other two axes may be its upright one, depending on how the body was defined.
    upright = max(abs(qw * qw - qx * qx - qy * qy + qz * qz), abs(2 * (qy * qz + qw * qx)))
    if upright <= math.cos(MAX_TILT) * norm or not MARKER_HEIGHTS[0] <= z <= MARKER_HEIGHTS[1]:
        return None
    return x, y, math.atan2(2 * (qw * qz + qx * qy), qw * qw + qx * qx - qy * qy - qz * qz)


class _Wheels(PoseSource):
    """Odometry. The robot stays where it was on the map when the readings jump or start again from zero."""

    def __init__(self, topic: str, budget: float) -> None:
        super().__init__(topic)
        self.budget = budget
        self._fixed_at = 0.0
        self._rested: tuple[float, Pose] | None = None  # A time at rest, and the reading then.

    def read(self, now: float, reading: Pose) -> None:
        super().read(now, reading)
        self._ignore_creep(now)

    def _ignore_creep(self, now: float) -> None:
        """Once a second, take back the slow turn that a gyro reports of a robot at rest."""
        seen = self.tracker.seen
        if not self.reckoning.resting(now):
            self._rested = None
        elif self._rested is None:
            self._rested = now, seen
        elif (seconds := now - self._rested[0]) >= 1.0:
            ahead, aside, turn = relative(seen, self._rested[1])
            if math.hypot(ahead, aside) < STANDING[0] and abs(turn) < CREEP * seconds:
                self.frame = frame_that_puts(seen, at=compose(compose(self.frame, seen), (0.0, 0.0, -turn)))
            self._rested = now, seen

    @property
    def spent(self) -> float:
        """Metres driven since the place on the map was last known."""
        return self.reckoning.driven - self._fixed_at

    def tracked(self, now: float) -> Pose:
        """Where the wheels have taken the robot on the map, if nobody has carried it."""
        return super().seen(now)

    def _is_jump(self, now: float, reading: Pose) -> bool:
        x, y, heading = self.tracker.expected(now)
        reset = max(map(abs, reading)) < 0.005 and (math.hypot(x, y) > 0.05 or abs(heading) > 0.8)
        return reset or super()._is_jump(now, reading)

    def _jumped(self, now: float, reading: Pose) -> None:
        self._rested = None
        # After a silence the wheels may really have turned that far, unless they are counting from zero again.
        if now - self.tracker.heard <= STALE or math.hypot(*reading[:2]) < 0.1:
            self.frame = frame_that_puts(reading, at=self.tracked(now))
        self._fault = f"the odometry on {self.topic} was reset or jumped. Check that the robot has not been moved"


class Odometry(_Wheels):
    """Odometry alone. Until it is anchored, the robot is taken to stand at `start`."""

    def __init__(self, topic: str, budget: float, start: Pose) -> None:
        super().__init__(topic, budget)
        self.start = start
        self.anchored = False
        self.on_mark = False  # It has been carried back to `start`. The old anchor is kept in case that is wrong.
        self.turned = 0.0  # Radians to the left since the anchor.
        self.lever = 0.0  # Metres of sideways error, had each radian turned and each metre driven added a radian.
        self._counted = 0.0

    def doubt(self, drift: float) -> Doubt:
        """How far off the pose may be, if turns and distances are wrong by the share `drift`, and it veers as much."""
        return Doubt(0.0 if self.on_mark else drift * math.hypot(self.spent, self.lever))

    def pose(self, now: float) -> Pose:
        return self.start if self.on_mark else super().pose(now)

    def seen(self, now: float) -> Pose:
        return self.start if self.on_mark else super().seen(now)

    def read(self, now: float, reading: Pose) -> None:
        heading, known = self.frame[2] + self.tracker.seen[2], self.tracker.ready
        super().read(now, reading)
        if self.anchored:
            self.turned += known * wrap(self.frame[2] + self.tracker.seen[2] - heading)
            self.lever += (abs(self.turned) + self.spent) * (self.spent - self._counted)
            self._counted = self.spent
        else:
            self.turned = self.lever = self._counted = 0.0
            self.frame, self._fixed_at = frame_that_puts(self.tracker.seen, at=self.start), self.reckoning.driven

    def anchor(self, frame: Pose, spent: float = 0.0, turned: float = 0.0, lever: float = 0.0) -> None:
        """Fix the odometry's frame on the map."""
        self.turned, self.lever, self._counted, self.on_mark = turned, lever, spent, False
        self.anchored, self.frame, self._fixed_at = True, frame, self.reckoning.driven - spent

    def hold(self) -> str:
        if self.on_mark or self.spent < self.budget:
            return ""
        spent = f"its odometry budget of {self.budget:g} m is spent, with no scan that fixes its pose"
        return f"{spent}. {BEGIN_AGAIN}, or raise `odometry_budget`"


class Amcl(_Wheels):
    """AMCL's sparse updates on `updates`, carried forward by odometry."""

    def __init__(self, topic: str, updates: str) -> None:
        super().__init__(topic, AMCL_BUDGET)
        self.updates = updates
        self.seed: Pose | None = None  # The pose that AMCL should be given, while it has a wrong one.
        self._located = self._confirmed = False
        self._history: deque[tuple[float, Pose]] = deque(maxlen=300)

    @property
    def wants_update(self) -> bool:
        """Whether AMCL should be asked for a pose, which it does not give by itself to a robot at rest."""
        return not self._confirmed or self.spent >= self.budget

    def read_stamped(self, now: float, stamp: float, reading: Pose) -> None:
        """Take in odometry. `stamp` is on the robot's own clock, and is only ever compared with AMCL's."""
        self.read(now, reading)
        if not self._unusable:
            self._history.append((stamp, reading))

    def update(self, stamp: float, pose: Pose) -> None:
        """Take in AMCL's pose for the scan made at `stamp`. There must have been odometry."""
        if not all(map(math.isfinite, pose)):
            return
        then, odometry = min(self._history, key=lambda entry: abs(entry[0] - stamp))
        matched = abs(then - stamp) < 0.5
        if not matched:  # The pose that AMCL kept for late subscribers.
            odometry = self._history[-1][1]
        if self._located and not self.seed and differ(pose, compose(self.frame, odometry), AMCL_JUMP):
            self._fault = f"the pose on {self.updates} jumped. Check that it shows where the robot is"
        self.frame, self._fixed_at = frame_that_puts(odometry, at=pose), self.reckoning.driven
        self._located, self._confirmed = True, matched

    def lost(self, now: float) -> str:
        return super().lost(now) or ("" if self._located else f"no pose on {self.updates}")

    def hold(self) -> str:
        if self.spent < self.budget:
            return ""
        return f"no update on {self.updates} for {self.budget:g} m. Check that AMCL runs and hears the scan"

    def _jumped(self, now: float, reading: Pose) -> None:
        super()._jumped(now, reading)
        self._history.clear()
