"""What the two published learners need beyond their papers to drive robots."""

from __future__ import annotations

from abc import abstractmethod

import numpy as np

from caql_ros.errors import InputError
from caql_ros.learning.base import Learner, Stage
from caql_ros.world.rewards import judge
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps, pick

MAX_ENTRIES = 5_000_000
STILL = 0.03  # m. A team of discs that moved less in a step has stalled.
ONLY_TWO = "`online` and `phased` learn the way to the scenario's goals and back, and no other. Use `replay`."


class ModelFree(Learner):
    """A learner with one table for each leg of a lap, which it learns from the same steps.

    Attributes
    ----------
    legs : (L, N, 2) the goals of each leg: the scenario's, and for discs also the starts.
    leg : the one that the team is on.
    """

    def __init__(self, scenario: Scenario, robot: int, rng: np.random.Generator) -> None:
        super().__init__(scenario, robot, rng)
        if any(robot.stations for robot in scenario.robots):
            raise InputError(f"{scenario.name}: a robot has `stations`, but {ONLY_TWO}")
        self.legs = np.array([scenario.goals] if scenario.is_points else [scenario.goals, scenario.starts])
        self.leg = 0
        self._asked_at: dict[int, np.ndarray] = {}

    @abstractmethod
    def values(self, positions: np.ndarray) -> Stage:
        """What the table says at `positions` (E, N, 2)."""

    @abstractmethod
    def learn(self, steps: Steps) -> None:
        """Update the tables from steps whose poses are all known."""

    def observe(self, steps: Steps) -> None:
        """Learn at once: an update takes microseconds."""
        known = np.isfinite(steps.after - steps.before).all(axis=(1, 2))
        if known.any():
            self.learn(steps if known.all() else pick(steps, known))

    def stage(self, positions: np.ndarray, robot: int) -> Stage:
        """The table's values. Large cells can hold discs in a deadlock, so a team that stands still moves at random."""
        members, q = self.values(positions)
        last, self._asked_at[robot] = self._asked_at.get(robot), positions.copy()
        if not self.scenario.is_points and last is not None and last.shape == positions.shape:
            stalled = np.abs(positions - last).max(axis=(1, 2)) < STILL
            stalled &= ~self.scenario.at_goal(positions, self.goals).all(axis=1)
            q[stalled] = self.rng.permuted(np.tile(-np.arange(q.shape[1]), (stalled.sum(), 1)), axis=1)
        return Stage(members, q)

    def forget_calls(self) -> None:
        """Forget where the team last stood."""
        self._asked_at.clear()

    def aim(self, goals: np.ndarray, active: np.ndarray | None = None) -> None:
        """Turn to the leg that has these goals."""
        counted = slice(None) if active is None else np.asarray(active, bool)
        fits = np.isclose(self.legs[:, counted], np.asarray(goals)[counted], atol=1e-3).all(axis=(1, 2))
        if not fits.any():
            raise InputError(f"{self.scenario.name}: the team was given a new goal, but {ONLY_TWO}")
        super().aim(goals, active)
        self.leg = int(fits.argmax())

    def check_size(self, entries: int, fix: str) -> None:
        """Refuse a table that no experience could fill."""
        if entries > MAX_ENTRIES:
            size = f"the table would have {entries:.3g} entries, and the limit is {MAX_ENTRIES:,}"
            raise InputError(f"{self.scenario.name}: {size}. {fix}")

    def team_rewards(self, steps: Steps) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The paper's reward (T, L), whether the task goes on (T, L), and the next states (T, N, 2).

        Discs are done when they are home. Points start again, uniformly: the draw depends on the steps alone, so that
        all who see them learn the same.
        """
        scenario = self.scenario
        after = np.repeat(steps.after[:, None], len(self.legs), axis=1)
        _, crashed, home = judge(scenario, after, steps.cut[:, None], self.legs)
        rewards = scenario.rewards.goal * home + scenario.rewards.crash * crashed
        if not scenario.is_points:
            return rewards, ~home, steps.after
        if home.any():
            rng = np.random.default_rng(steps.before[home[:, 0]].view(np.uint32).ravel())
            for robot, goal in enumerate(scenario.goals):
                space = scenario.free_space(robot)
                after[home[:, 0], 0, robot] = space.sample(int(space.region_of(goal)), int(home.sum()), rng)
        return rewards, np.ones_like(home), after[:, 0]
