"""Driving along a route by pure pursuit: steer for a point a little further on. That rounds the corners."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

import numpy as np

from caql_ros.motion.own_pose import OwnPose
from caql_ros.motion.unicycle import TICK, Command, accelerate, wrap
from caql_ros.world.plane import cross, dot, nearest_on_segment, segment_distances
from caql_ros.world.scenario import Scenario
from caql_ros.world.walls import Walls

ARRIVED = 0.02
"""Metres from the end of a route at which the robot stops. It sets off again only from twice as far."""
FACING = math.radians(1.5)
"""Near enough to a heading. Likewise, it turns again only from twice as far."""
# In clearances. The first that cuts no wall is used. The longest is about one move, so a bend is one smooth curve.
_LOOK_AHEAD = (2.4, 1.6, 0.8, 0.4)
_WIDE_OF = 1.25  # Clearances kept from a thing when cutting a corner. A shoe sticks out below the lidar.
_NOTHING = np.empty(0, complex)
_ROLLING, _ON_THE_SPOT = math.radians(35), math.radians(75)  # Off course by less, full speed; by more, none.
_GAIN = 5.0  # 1/s. The turn rate for each radian off course. With the delay reckoned away, it does not overshoot.
_BRAKING = 0.7  # The share of the possible deceleration that is planned for.
_SLIDE = math.radians(100)  # From something that stops the robot: along it, and a little away.


class Follower:
    """Turns a route into commands for one robot."""

    def __init__(self, scenario: Scenario, index: int) -> None:
        self._robot = robot = scenario.robots[index]
        self._walls = Walls(scenario.floor, robot.clearance)
        self._slow_zones = scenario.slow_zones
        self.route: list[complex] = []
        """The start of the leg that it is on, then the points ahead. It stops at the last."""
        self._face: float | None = None
        self._arrived = self._facing = False
        self._slide: tuple[complex, int] = (0j, 0)

    def follow(self, route: Sequence[complex], face: float | None = None) -> None:
        """Drive from `route[0]` through the other points and stop, then turn to the heading `face`, if given."""
        self._arrived = self._arrived and bool(route) and bool(self.route) and route[-1] == self.route[-1]
        self.route, self._face = list(route), face

    def slide_along(self, obstacle: complex) -> None:
        """Something in this direction has stopped the robot. If the route only grazes it, steer round it."""
        self._slide = obstacle, round(0.5 / TICK)

    def command(self, own: OwnPose, things: np.ndarray = _NOTHING) -> Command:
        """The command for this tick. It cuts no corner near `things`, which are points that the map lacks."""
        model = self._robot.model
        left = self._advance(own.point)
        self._arrived = left < (2 if self._arrived else 1) * ARRIVED
        if self._arrived:
            error = 0.0 if self._face is None else wrap(self._face - own.heading)
            self._facing = abs(error) < (2 if self._facing else 1) * FACING
            speed, error = 0.0, 0.0 if self._facing else error
        else:
            error = wrap(cmath.phase(self._course(own.point, things)) - own.heading)
            # Near the end a robot that rolls on while it turns would circle the point.
            widest = min(_ON_THE_SPOT, _ROLLING + left * model.max_turn_rate / model.max_speed / 2)
            speed = min(self._top_speed(own.point), math.sqrt(2 * _BRAKING * model.max_accel * (left - ARRIVED / 2)))
            speed *= min(max((widest - abs(error)) / (_ON_THE_SPOT - _ROLLING), 0.0), 1.0)
        turn = min(_GAIN * abs(error), math.sqrt(2 * _BRAKING * model.max_turn_accel * abs(error)))
        return accelerate(own.velocity, (speed, math.copysign(turn, error)), model, TICK)

    def _advance(self, point: complex) -> float:
        """Drop the legs that lie behind, and return the metres left, or enough of them to brake in."""
        route = self.route
        while len(route) > 2:
            here, ahead = (abs(nearest_on_segment(point, *route[k : k + 2]) - point) for k in (0, 1))
            if ahead > here:
                break
            del route[0]
        if len(route) < 2:
            return 0.0
        return abs(route[1] - point) + (abs(route[2] - route[1]) if len(route) > 2 else 0.0)

    def _course(self, point: complex, things: np.ndarray) -> complex:
        """The vector to the point that the robot steers for."""
        clearance = self._robot.clearance
        foot = nearest_on_segment(point, *self.route[:2])
        for clearances in _LOOK_AHEAD:
            target, straight = self._further(foot, clearances * clearance)
            if straight and abs(foot - point) < ARRIVED:
                break
            # Pure pursuit closes on a lane slowly, so a robot that steers for a far point passes a thing nearer than
            # the lane does.
            if (
                len(things)
                and segment_distances(things, np.array(point), np.array(target)).min() < _WIDE_OF * clearance
            ):
                continue
            if self._walls.distance((point + target) / 2) >= min(clearance, self._walls.distance(foot)) - ARRIVED / 4:
                break
        course = target - point
        obstacle, ticks = self._slide
        if ticks:
            self._slide = obstacle, ticks - 1
            if 0 < dot(course, obstacle) < abs(cross(obstacle, course)):
                return obstacle * cmath.rect(1, math.copysign(_SLIDE, cross(obstacle, course)))
        return course

    def _further(self, point: complex, distance: float) -> tuple[complex, bool]:
        """The point so far along the route from one on its first leg, and whether it is on that leg too."""
        for leg, corner in enumerate(self.route[1:]):
            length = abs(corner - point)
            if length > distance:
                return point + (corner - point) * distance / length, leg == 0
            point, distance = corner, distance - length
        return point, len(self.route) == 2

    def _top_speed(self, point: complex) -> float:
        speed, near = self._robot.model.max_speed, self._robot.margin
        for (x0, y0, x1, y1), limit in self._slow_zones:
            if x0 - near <= point.real <= x1 + near and y0 - near <= point.imag <= y1 + near:
                speed = min(speed, limit)
        return speed
