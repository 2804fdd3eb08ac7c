"""Robots that drive PIBT's plan with no common step: each cell is passed in the order that the plan gives."""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial import cKDTree

from benchmarks.peers.pibt import Pibt
from caql_ros.errors import InputError
from caql_ros.motion.follower import Follower
from caql_ros.motion.own_pose import OwnPose
from caql_ros.motion.unicycle import STOP, Command
from caql_ros.world.scenario import Scenario

GAP = 0.8  # Cells, along the paths, that a robot stays behind the one before it. Under 1, so that a ring can turn.
IN_HAND = 2  # Planned moves that a robot needs in order to keep rolling.
LEAD = 4  # The most moves by which the plan runs ahead of any robot. A longer lead acts later on a new goal.


class PibtTeam:
    """The one planner. It knows at once how far each robot has got, which no Pilot does."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        if not scenario.cell:
            raise InputError(f"{scenario.name}: PIBT needs a floor of cells.")
        low, high = np.round(scenario.floor.bounds.reshape(2, 2) / scenario.cell)
        centres = (np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T + 0.5) * scenario.cell
        self._tree = tree = cKDTree(centres[scenario.floor.distance(centres) >= scenario.clearances.max()])
        graph = tree.sparse_distance_matrix(tree, 1.01 * scenario.cell).tocsr()
        graph.eliminate_zeros()
        self._planner = Pibt(graph, tree.query(scenario.starts)[1].tolist(), np.random.default_rng([seed, 20]))
        self._now = -math.inf
        self.paths = [[complex(*tree.data[cell])] for cell in self._planner.cells]
        self.progress = [0.0] * len(self.paths)
        """How many cells along its path each robot is."""
        # A visit is a robot and an index into its path. Each waits for the visit before it to the same cell.
        self._last_visit = {cell: (robot, 0) for robot, cell in enumerate(self._planner.cells)}
        self._waits_for: dict[tuple[int, int], tuple[int, int]] = {}

    def driver(self, scenario: Scenario, name: str) -> _Driver:
        """For `simulate`."""
        return _Driver(self, scenario, scenario.index(name))

    def plan(self, now: float, goals: np.ndarray) -> None:
        """Once a tick, add a step to the plan if a robot is running out of moves."""
        if now == self._now:
            return
        self._now, before = now, self._planner.cells
        ends = self._tree.data[before]
        targets = self._tree.query(np.where(np.isnan(goals), ends, goals))[1]
        in_hand = np.array([len(path) - 1 for path in self.paths]) - self.progress
        if in_hand.max() < LEAD and ((in_hand < IN_HAND) & (targets != before)).any():
            self._planner.step(targets.tolist())
            for robot, cell in enumerate(self._planner.cells):
                if cell != before[robot]:
                    visit = robot, len(self.paths[robot])
                    self.paths[robot].append(complex(*self._tree.data[cell]))
                    if self._last_visit.get(cell, visit)[0] != robot:
                        self._waits_for[visit] = self._last_visit[cell]
                    self._last_visit[cell] = visit

    def allowed(self, robot: int) -> float:
        """How far along its path a robot may drive now."""
        for index in range(int(self.progress[robot]) + 1, len(self.paths[robot])):
            if (robot, index) in self._waits_for:
                other, its_index = self._waits_for[robot, index]
                if (past := self.progress[other] - its_index) < GAP:
                    return index - GAP + max(past, 0)
        return len(self.paths[robot]) - 1


class _Driver:
    """Follows one path with a Pilot's own estimator and follower, so it rounds corners as a Pilot does."""

    def __init__(self, team: PibtTeam, scenario: Scenario, index: int) -> None:
        self._team, self._index, self._leg = team, index, 0
        self._own, self._follower = OwnPose(scenario.robots[index].model), Follower(scenario, index)

    def drive(self, now: float, poses: np.ndarray, goals: np.ndarray, scan: np.ndarray | None) -> Command:
        self._team.plan(now, goals)
        self._own.update(now, complex(*poses[self._index, :2]), float(poses[self._index, 2]))
        path, allowed = self._team.paths[self._index], self._team.allowed(self._index)
        if len(path) == 1:
            return STOP
        self._note_progress(path, allowed)
        self._follower.follow(self._route(path, allowed))
        self._own.command = self._follower.command(self._own)
        return self._own.command

    def _note_progress(self, path: list[complex], allowed: float) -> None:
        def along(leg: int) -> float:
            return ((self._own.point - path[leg]) / (path[leg + 1] - path[leg])).real

        leg = self._leg
        if allowed > leg + 1:
            at_the_corner = along(leg) > 0.92  # Within 5 cm on cells of 0.6 m.
            if at_the_corner or (path[leg + 2] != path[leg] and along(leg + 1) > 1.01 - along(leg)):
                leg = self._leg = leg + 1
        self._team.progress[self._index] = leg + min(max(along(leg), 0), 0.999)

    def _route(self, path: list[complex], allowed: float) -> list[complex]:
        """As far as is allowed, or to where the path doubles back."""
        route = [path[self._leg]]
        for index in range(self._leg + 1, math.ceil(allowed) + 1):
            if len(route) > 1 and path[index] == route[-2]:
                break
            route.append(path[index] + (path[index - 1] - path[index]) * max(index - allowed, 0))
        return route
