"""One move, driven: turn to its direction, then follow its line to the end."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from caql_ros.control.messages import Status
from caql_ros.motion.unicycle import STOP, TICK, Command, Pose, accelerate, clamp, relative, wrap
from caql_ros.world.floor import Floor
from caql_ros.world.models import RobotModel
from caql_ros.world.scenario import Robot

GAIN = 3.0  # 1/s. Low enough to settle with 0.3 s between a command and the pose that shows it.
CRAWL = 0.03  # m/s. A TurtleBot3 truncates slower commands badly.
ALIGNED = 0.15  # rad. Further off its heading than this, the robot turns in place.
LOOKAHEAD = 0.15  # m. The robot steers for its line this far ahead.
MAX_CORRECTION = 0.3  # rad
ARRIVED = 0.004  # m
SETTLE = 0.09  # s of standing still before a move counts as finished.
OFF_LINE = 0.3  # m. Further from its line, the robot did not drive there.
SLOWEST = 4  # Times as long as it should, after which a move is given up.


@dataclass(frozen=True)
class Line:
    """The path of one move: `length` metres ahead of `origin`."""

    origin: Pose
    length: float


def plan_line(floor: Floor, robot: Robot, pose: Pose, move: int, length: float) -> Line:
    """The line of a move from `pose`, ended short of a wall. It leads a robot that has strayed near one back out."""
    start = np.array(pose[:2])
    for _ in range(2):  # A corner has two walls.
        here, *around = floor.distance(start + 1e-3 * np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]]))
        away = np.array([around[0] - around[1], around[2] - around[3]])
        if here < robot.clearance and away.any():
            start = start + away / np.linalg.norm(away) * (robot.clearance - here)
    dx, dy = floor.directions[move]
    reach = floor.reach(start[None], [move], robot.clearance, length)[0]
    return Line((*start, math.atan2(dy, dx)), float(reach))


def follow(line: Line, pose: Pose, model: RobotModel) -> Command | None:
    """The velocity that takes a robot along `line`, or None once it is at the end."""
    ahead, left, heading = relative(pose, line.origin)
    remaining = line.length - ahead
    if remaining < ARRIVED or line.length < ARRIVED:
        return None
    error = wrap(clamp(-math.atan2(left, LOOKAHEAD), MAX_CORRECTION) - heading)
    turn = math.copysign(_approach(abs(error), model.max_turn_accel), error)
    speed = min(model.max_speed, max(CRAWL, _approach(remaining, model.max_accel)))
    return speed * max(0.0, 1 - (error / ALIGNED) ** 2), turn


def _approach(distance: float, deceleration: float) -> float:
    """A speed from which half of the available braking stops within `distance`."""
    return min(GAIN * distance, math.sqrt(deceleration * distance))


class Move:
    """A move under way. It is finished once the robot stands still, at the end of its line or cut short."""

    def __init__(self, line: Line, model: RobotModel) -> None:
        self.line, self.model = line, model
        self.cut = False  # By the guard, or because the robot is wedged or has been carried off.
        self.stop = ""  # The guard's reason.
        self.finished = False
        self._ended = False
        self._time: float | None = None
        self._driven = self._still = 0.0

    def command(self, status: Status) -> Command:
        """The answer to the guard's `status`. Without a pose, or held by the guard, the move waits."""
        elapsed, self._time = 0.0 if self._time is None else status.time - self._time, status.time
        self._driven += elapsed * any(status.command)
        self._still = 0.0 if any(status.command) else self._still + elapsed
        if status.pose is None:
            return STOP
        if not self._ended and (status.stop or self._hopeless(status.pose)):
            self.stop, self.cut, self._ended = status.stop, True, True
        wanted = None if self._ended else follow(self.line, status.pose, self.model)
        if wanted is None:
            self._ended, self.finished = True, self._still >= SETTLE
            return STOP
        return accelerate(status.command, wanted, self.model, TICK)

    def _hopeless(self, pose: Pose) -> bool:
        ahead, left, _ = relative(pose, self.line.origin)
        due = 2 * math.pi / self.model.max_turn_rate + self.line.length / self.model.max_speed + 1
        return max(abs(left), -ahead, ahead - self.line.length) > OFF_LINE or self._driven > SLOWEST * due
