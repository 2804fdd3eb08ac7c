"""`replay`, the default learner: it keeps its experience, and solves for the values that follow from it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from caql_ros.learning.base import Learner, Stage
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps, join, no_steps, pick

if TYPE_CHECKING:
    from caql_ros.learning.point_plan import PointPlan
    from caql_ros.learning.step_tables.team_tables import TeamTables

CAPACITY = 20_000
"""Team steps kept; older ones are dropped."""
_REFIT_EVERY = 25


class Replay(Learner):
    """The floor plan and the reward are given. How the robots move is learned, from observed poses alone."""

    shared = True

    def __init__(self, scenario: Scenario, robot: int, rng: np.random.Generator) -> None:
        super().__init__(scenario, robot, rng)
        self._parts = [no_steps(len(scenario.robots))]
        self._seen = self._fitted = 0
        self._plan: TeamTables | PointPlan | None = None

    @property
    def experience(self) -> Steps:
        """The steps that are kept."""
        return pick(join(list(self._parts)), slice(-CAPACITY, None))

    @property
    def plan(self) -> TeamTables | PointPlan:
        """The solved values."""
        if self._plan is None:
            self.refit()
        assert self._plan is not None
        return self._plan

    @property
    def due(self) -> bool:
        """Often at first, when each step changes much; then every 25 steps."""
        return self._seen - self._fitted >= min(_REFIT_EVERY, 1 + self._fitted // 2)

    def observe(self, steps: Steps) -> None:
        """Keep the steps for the next `refit`."""
        self._parts.append(steps)
        self._seen += len(steps.moves)
        if len(self._parts) > 256:
            self._parts = [self.experience]

    def refit(self) -> None:
        """Solve again from all that is kept."""
        self._fitted = self._seen
        if self._plan is None:
            self._plan = _new_plan(self.scenario)
        self._plan.fit(self.experience, self.goals, self.active)

    def aim(self, goals: np.ndarray, active: np.ndarray | None = None) -> None:
        """Head for new goals. That needs no new experience."""
        super().aim(goals, active)
        self.plan.aim(self.goals, self.active)

    def stage(self, positions: np.ndarray, robot: int) -> Stage:
        """The game that `robot` faces."""
        return self.plan.stage(positions, robot)

    def value(self, positions: np.ndarray, robot: int) -> np.ndarray:
        """The return to come for points; minus the steps to go for discs."""
        return self.plan.value(positions, robot)

    def forget_calls(self) -> None:
        """Forget any stall."""
        self.plan.forget_calls()

    def state(self) -> dict[str, np.ndarray]:
        """The experience: all else follows from it."""
        return self.experience._asdict()

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        """Take up saved experience. It is solved when values are first asked for, which a Pilot never does."""
        self.observe(Steps(**state))
        self._plan = None


def _new_plan(scenario: Scenario) -> TeamTables | PointPlan:
    # Each kind needs other parts of SciPy, and importing them is most of a short command's time.
    if scenario.is_points:
        from caql_ros.learning.point_plan import PointPlan

        return PointPlan(scenario)
    from caql_ros.learning.step_tables.team_tables import TeamTables

    return TeamTables(scenario)
