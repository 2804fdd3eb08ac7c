"""ORCA (van den Berg et al., 2011) from `pyrvo`, for a differential drive that is guided along its shortest path."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from caql_ros.motion.own_pose import OwnPose
from caql_ros.motion.unicycle import STOP, TICK, Command, accelerate, wrap
from caql_ros.world.scenario import Scenario

SIGHT = 3.0  # Metres within which teammates count.
NEIGHBOURS = 10  # The most that count, nearest first, as in the library's own examples.
DELAY = 0.1  # Seconds by which teammates' poses are carried forward.
POSITION_GAIN, VELOCITY_GAIN = 0.3, 0.05  # Of the α-β filter on teammates, which settles in about half a second.
WALL_HORIZON = 0.5  # Seconds. A longer one slows a robot at every corner.
TURN_GAIN = 5.0  # 1/s, as in a Pilot's follower.
OFF_COURSE = math.radians(20)  # Off ORCA's velocity by more, it slows. By twice as much, it only turns.
REPLAN_EVERY = 4  # Ticks.


class Setting(NamedTuple):
    """What is tuned."""

    margin: float = 0.05
    """Metres added to each radius, for noise and for the turn that a differential drive must make first."""
    horizon: float = 2.0
    """Seconds ahead in which teammates are avoided."""
    keep_right: float = 15.0
    """Degrees by which the preferred velocity is turned right while a teammate is in the way."""


class Orca:
    """One robot, which solves ORCA from its own view. It has no guard."""

    def __init__(self, scenario: Scenario, name: str, setting: Setting) -> None:
        from pyrvo import RVOSimulator

        self._index, self._setting = scenario.index(name), setting
        self._model = scenario.robots[self._index].model
        self._radii = (scenario.radii + setting.margin).tolist()
        self._own = OwnPose(self._model)
        self._rvo = RVOSimulator()
        self._rvo.set_time_step(TICK)
        for x0, y0, x1, y1 in scenario.floor.boxes:
            self._rvo.add_obstacle(scenario.floor.to_map([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]).tolist())
        self._rvo.process_obstacles()
        for index, radius in enumerate(self._radii):  # Only this robot's answer is used, so the others look at nothing.
            neighbours, walls = (NEIGHBOURS, WALL_HORIZON) if index == self._index else (0, TICK)
            self._rvo.add_agent((0, 0), SIGHT, neighbours, setting.horizon, walls, radius, self._model.max_speed)
        self._points, self._velocities = scenario.starts @ [1, 1j], np.zeros(len(self._radii), complex)
        out = self._radii[self._index]
        corners = (scenario.floor.boxes + out * np.array([-1, -1, 1, 1]))[:, [0, 1, 0, 3, 2, 1, 2, 3]].reshape(-1, 2)
        corners = scenario.floor.to_map(corners)
        self._corners = corners[scenario.floor.distance(corners) >= out - 1e-6] @ [1, 1j]
        self._goal = self._waypoint = complex(math.nan)
        self._ticks = 0

    def drive(self, now: float, poses: np.ndarray, goals: np.ndarray, scan: np.ndarray | None) -> Command:
        own = self._own
        own.update(now, complex(*poses[self._index, :2]), float(poses[self._index, 2]))
        self._points += self._velocities * TICK
        surprise = np.nan_to_num(poses[:, :2] @ [1, 1j] - self._points)
        self._points += POSITION_GAIN * surprise
        self._velocities += VELOCITY_GAIN / TICK * surprise
        goal = own.point if np.isnan(goals[self._index, 0]) else complex(*goals[self._index])
        velocity = self._avoiding(self._preferred(goal))
        error = wrap(cmath.phase(velocity) - own.heading)
        # Off course it turns before it drives, or it would creep into what ORCA steers it round.
        share = min(max(2 - abs(error) / OFF_COURSE, 0), 1)
        wanted = (abs(velocity) * share, TURN_GAIN * error) if abs(velocity) > 0.005 else STOP
        own.command = accelerate(own.velocity, wanted, self._model, TICK)
        return own.command

    def _preferred(self, goal: complex) -> complex:
        """Full speed for the furthest point in sight on the shortest path."""
        here = self._own.point
        if goal != self._goal:
            self._goal, self._nodes, self._ticks = goal, np.r_[goal, self._corners], 0
            lengths = [[abs(a - b) * self._in_sight(a, b) for b in self._nodes] for a in self._nodes]
            self._to_go = dijkstra(np.array(lengths), directed=False, indices=0)
        if self._ticks % REPLAN_EVERY == 0:
            ranked = self._nodes[np.argsort(abs(self._nodes - here) + self._to_go)].tolist()
            ahead = (node for node in ranked if node == goal or abs(node - here) > self._model.radius)
            self._waypoint = next((node for node in ahead if self._in_sight(here, node)), goal)
        self._ticks += 1
        course = self._waypoint - here
        if abs(goal - here) < 0.03:
            return 0j
        # Teammates as seen along the course: metres ahead, and metres to the left.
        others = np.delete(self._points - here, self._index) / (course / abs(course))
        in_the_way = (others.real > 0) & (others.real < min(SIGHT, abs(goal - here)))
        in_the_way &= (np.delete(self._velocities, self._index) / course).real * abs(course) < self._model.max_speed / 2
        in_the_way &= abs(others.imag) < 2 * self._radii[self._index]
        bearing = cmath.phase(course) - math.radians(self._setting.keep_right) * bool(in_the_way.any())
        return cmath.rect(min(self._model.max_speed, 2 * abs(goal - here)), bearing)

    def _avoiding(self, preferred: complex) -> complex:
        """ORCA's velocity for this robot."""
        rvo, own = self._rvo, self._own
        points, velocities = (self._points + DELAY * self._velocities).tolist(), self._velocities.tolist()
        points[self._index], velocities[self._index] = own.point, cmath.rect(own.velocity[0], own.heading)
        for index, (point, velocity) in enumerate(zip(points, velocities, strict=True)):
            rvo.set_agent_position(index, _pair(point))
            rvo.set_agent_velocity(index, _pair(velocity))
        rvo.set_agent_pref_velocity(self._index, _pair(preferred))
        rvo.do_step()
        return complex(*rvo.get_agent_velocity(self._index).to_tuple())

    def _in_sight(self, one: complex, other: complex) -> bool:
        return self._rvo.query_visibility(_pair(one), _pair(other), self._model.radius)


def _pair(point: complex) -> tuple[float, float]:
    return point.real, point.imag
