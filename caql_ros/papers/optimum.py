"""The best that any team can do in the paper's tasks."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from caql_ros.errors import InputError
from caql_ros.learning.base import Learner, Stage
from caql_ros.learning.motion import Motion
from caql_ros.learning.point_plan import PointPlan
from caql_ros.team.evaluation import Evaluation, evaluate
from caql_ros.team.team import Team
from caql_ros.world.floor import UNIT
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import no_steps

CELLS_ACROSS = 20  # Of the floor. A goal corner is then two cells wide.


class Optimum(Learner):
    """Value iteration on a fine grid. It is told how the points move, so it learns nothing."""

    shared = True

    def __init__(self, scenario: Scenario, robot: int, rng: np.random.Generator) -> None:
        super().__init__(scenario, robot, rng)
        if not scenario.is_points or scenario.robots[0].step != scenario.robots[1].step:
            raise InputError(f"{scenario.name}: the optimum is known only for two points with the same `step`.")
        cell = float(np.max(scenario.floor.bounds[2:] - scenario.floor.bounds[:2])) / CELLS_ACROSS
        lengths = np.linspace(*scenario.robots[robot].step, 1001)[:, None]
        self._plan = PointPlan(
            replace(scenario, learning={"cell": cell}), Motion([lengths * unit for unit in UNIT[:4]])
        )
        self._plan.fit(no_steps(len(scenario.robots)), self.goals, self.active)

    def stage(self, positions: np.ndarray, robot: int) -> Stage:
        """Q*, as nearly as the grid holds it."""
        return self._plan.stage(positions, robot)


def optimum(scenario: Scenario, episodes: int = 40_000, seed: int = 0) -> Evaluation:
    """Test the optimal policy of a scenario of two like points, played centrally."""
    return evaluate(Team.untrained(scenario, f"{__name__}:Optimum"), episodes, "central", seed)


def optimal_return(scenario: Scenario) -> float:
    """The optimum's mean return, to about 0.05."""
    return float(optimum(scenario, episodes=8000).returns.mean())
