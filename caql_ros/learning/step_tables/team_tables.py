"""The values of a team of discs: Q ≈ Σ Q_k + Σ (Q_jk − Q_j − Q_k), from one-robot and two-robot tables."""

from __future__ import annotations

import threading
from collections.abc import Callable

import numpy as np

from caql_ros.learning.base import Stage, group_size
from caql_ros.learning.motion import driven_moves, kinds
from caql_ros.learning.step_tables.joint import JointCosts
from caql_ros.learning.step_tables.lookahead import Lookahead
from caql_ros.learning.step_tables.solo import SoloModel
from caql_ros.learning.step_tables.stalls import Stalls
from caql_ros.learning.step_tables.terrain import Terrain
from caql_ros.world.floor import WAIT
from caql_ros.world.scenario import Point, Scenario
from caql_ros.world.steps import Steps

# A delay to come counts a little more than one paid now, so robots make room early, with time to mend a mistake.
_URGENCY = 1.15


class TeamTables:
    """Solves a shortest-path problem: a step costs 1 for each robot that is not resting at its goal."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._group = group_size(scenario)
        self._terrain = Terrain(scenario)
        self._solving = threading.Lock()
        self.forget_calls()

    def fit(self, steps: Steps, goals: np.ndarray, active: np.ndarray) -> None:
        """Learn the motion from `steps`. The old tables serve `stage` until the new ones are whole."""
        with self._solving:
            self._steps = steps
            self._solve(goals, active, None)

    def aim(self, goals: np.ndarray, active: np.ndarray) -> None:
        """Solve for other goals, or for other robots being obstacles."""
        with self._solving:
            ahead = self.lookahead
            if not (np.array_equal(goals, ahead.goals) and np.array_equal(active, ahead.active)):
                self._solve(goals, active, ahead.models)
                self._stalls.retarget((goals != ahead.goals).any(1))

    def forget_calls(self) -> None:
        """Forget any stall."""
        self._stalls = Stalls(self._terrain.pitch)
        self._asked: set[int] = set()
        self._positions = np.empty(0)

    def stage(self, positions: np.ndarray, robot: int) -> Stage:
        """The game between `robot` and its nearest neighbours."""
        # The robots of one step would each work out the same costs, so in one process that is done once.
        if robot in self._asked or not np.array_equal(positions, self._positions):
            self._asked, self._positions = set(), positions.copy()
            self._costs = self._joint_costs(positions)
        self._asked.add(robot)
        gap = np.abs(positions - positions[:, robot, None]).sum(2)
        gap[:, robot] = -1
        return self._costs.stage(gap.argsort(1)[:, : self._group])

    def value(self, positions: np.ndarray, robot: int) -> np.ndarray:
        """(E,): minus the steps that `robot` still needs, with those that it and the others will cost each other."""
        solo = self.lookahead.alone(positions)
        return -solo.remaining[:, robot] - self.lookahead.together(solo)[0][:, robot, :, WAIT, WAIT].sum(1)

    def blind(self) -> Callable[[np.ndarray], np.ndarray]:
        """A policy, positions (E, N, 2) -> moves (E, N), in which each robot acts as if it were alone."""
        ahead, stalls = self.lookahead, Stalls(self._terrain.pitch)

        def moves(positions: np.ndarray) -> np.ndarray:
            solo = ahead.alone(positions)
            stalls.add_costs(solo, ahead.longest, solo.regret, None)
            best = solo.regret.argmin(2)
            stalls.expect(best)
            return best

        return moves

    def _joint_costs(self, positions: np.ndarray) -> JointCosts:
        ahead = self.lookahead
        solo = ahead.alone(positions)
        own, (pair, risk) = solo.regret.copy(), ahead.together(solo)
        self._stalls.add_costs(solo, ahead.longest, own, pair)
        pair *= _URGENCY
        # A conflict stops both robots, so it forfeits whatever their moves would have gained over waiting.
        e, j, k = np.nonzero(risk.any((3, 4)))
        if len(e):
            cost = own[e, j, :, None] + own[e, k, None] + pair[e, j, k]
            forfeit = np.maximum(cost[:, WAIT:, WAIT:] - cost, 0)
            pair[e, j, k] += risk[e, j, k] * (forfeit - self.scenario.rewards.crash)
        costs = JointCosts(own, pair)
        self._stalls.expect(costs.reference)
        return costs

    def _solve(self, goals: np.ndarray, active: np.ndarray, models: list[tuple[list[int], SoloModel]] | None) -> None:
        scenario = self.scenario
        parked: tuple[tuple[int, Point], ...] = tuple((int(k), tuple(goals[k])) for k in np.flatnonzero(~active))
        if parked != self._terrain.parked:
            self._terrain, models = Terrain(scenario, parked), None
        cells = self._terrain.cells
        models = models or [
            (robots, SoloModel(scenario, robots, cells[robots[0]], driven_moves(scenario, self._steps, robots)))
            for robots in kinds(scenario)
        ]
        self.lookahead = Lookahead(self._terrain, models, goals, active)
