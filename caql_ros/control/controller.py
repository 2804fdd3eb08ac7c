"""One move, driven: turn to its direction, then follow its line to the end."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from caql_ros.control.messages import STOP, TICK, Command, Pose, Status
from caql_ros.control.unicycle import accelerate, clamp, relative, wrap
from caql_ros.world.floor import Floor
from caql_ros.world.models import RobotModel
from caql_ros.world.scenario import Robot

GAIN = 3.0  # 1/s. Low enough to settle with 0.3 s between a command and the pose that shows it.
CRAWL = 0.03  # m/s. A TurtleBot3 truncates slower commands badly.
ALIGNED = 0.15  # rad. Further off its heading than this, the robot turns in place.
LOOKAHEAD = 0.15  # m. The robot steers for its line this far ahead.
MAX_CORRECTION = 0.3  # rad
ARRIVED = 0.004  # m
SETTLE = 0.1  # s of standing still before a move counts as finished.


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
    """A move under way. It ends at the end of its line or where the guard stops it, once the robot stands still."""

    def __init__(self, line: Line, model: RobotModel) -> None:
        self.line, self.model = line, model
        self.stop = ""  # Why the guard cut it short.
        self.finished = False
        self._ended = False
        self._moving_at: float | None = None

    def command(self, status: Status) -> Command:
        """The answer to the guard's `status`. Without a pose, or held by the guard, the move waits."""
        if self._moving_at is None or any(status.command):
            self._moving_at = status.time
        if status.stop and not self._ended:
            self.stop, self._ended = status.stop, True
        if status.pose is None:
            return STOP
        wanted = None if self._ended else follow(self.line, status.pose, self.model)
        if wanted is None:
            self._ended = True
            self.finished = status.time - self._moving_at >= SETTLE
            return STOP
        return accelerate(status.command, wanted, self.model, TICK)
