"""`online`: the learning half of CAQL as published (Melo and Ribeiro, Algorithm 1, lines 24 to 29)."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from caql_ros.learning.base import Stage
from caql_ros.learning.coarse import coarse_partition, joint_features
from caql_ros.learning.model_free import ModelFree
from caql_ros.learning.qssa import QSSA, Features, error_bound, non_vanishing, one_over_n
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps

EPSILON = {"per_cell": 0.5, "equation_9": 1e-9}
"""ε₀ by rule. Equation (9) shrinks a value about M-fold for each step that its reward lies ahead."""
_WEIGHTS_AT_ONCE = 100_000


@dataclass(frozen=True)
class OnlineSettings:
    """The scenario's `learning.online` keys."""

    partition: str = "hard"
    sigma: float = 0.5
    cell: float = math.inf
    rule: str = "per_cell"
    step_size: str = "non_vanishing"
    step_floor: float = 1e-3
    step_delay: float = 3.0
    epsilon: float | None = None
    epsilon_power: float = 0.5
    repeat: float = 0.5
    parallel: int = 100


class Online(ModelFree):
    """Q-SSA over the team's joint sets and joint moves. It is given the reward, and no model of the motion."""

    shared = True
    interleaved = True

    def __init__(self, scenario: Scenario, robot: int, rng: np.random.Generator) -> None:
        super().__init__(scenario, robot, rng)
        inherited = {key: value for key, value in scenario.learning.items() if key == "partition"}
        self.settings = settings = OnlineSettings(**inherited | scenario.learning.get("online", {}))
        self.parallel = int(settings.parallel)
        self.default_steps = 10_000 if scenario.is_points else 1_000_000
        sigma = settings.sigma if settings.partition == "soft" else 0.0
        self.partitions = [coarse_partition(scenario, k, settings.cell, sigma) for k in range(len(scenario.robots))]
        self.qssa = self.new_tables(len(self.legs))
        self._explored: dict[int, np.ndarray] = {}

    def new_tables(self, count: int) -> QSSA:
        """Empty tables with this learner's sets, rule and step size."""
        settings = self.settings
        cells, actions = math.prod(p.size for p in self.partitions), self.scenario.n_moves ** len(self.partitions)
        self.check_size(cells * actions, "`online` is for two or three robots on a simple floor. Use `replay`.")
        vanishes = settings.step_size == "one_over_n"
        step_size = one_over_n if vanishes else non_vanishing(settings.step_floor, settings.step_delay)
        return QSSA(count, cells, actions, step_size, per_cell=settings.rule == "per_cell")

    def features(self, positions: np.ndarray) -> Features:
        """φ(x) at positions (..., N, 2)."""
        return joint_features(self.partitions, self.scenario.floor.to_floor(positions))

    def values(self, positions: np.ndarray) -> Stage:
        """Q(x, ·) = φ(x)ᵀ θ."""
        everyone = np.broadcast_to(np.arange(len(self.partitions)), positions.shape[:2])
        return Stage(everyone, self.qssa.q(self.features(positions), self.leg))

    def explore(self, positions: np.ndarray, robot: int, rng: np.random.Generator) -> np.ndarray:
        """A uniform move, or with probability `repeat` this robot's last one again. It never looks at Q."""
        moves, last = super().explore(positions, robot, rng), self._explored.get(robot, ())
        if self.settings.repeat and len(last) == len(moves):
            moves = np.where(rng.random(len(moves)) < self.settings.repeat, last, moves)
        self._explored[robot] = moves
        return moves

    def learn(self, steps: Steps) -> None:
        """Lines 24 and 25, for every leg's table."""
        self.teach(steps, runs=1)

    def teach(self, steps: Steps, runs: int) -> None:
        """Update the tables of several runs, whose steps are dealt out in turn: step t belongs to run t mod `runs`."""
        scenario = self.scenario
        rewards, goes_on, after = self.team_rewards(steps)
        actions = np.ravel_multi_index(tuple(steps.moves.T), (scenario.n_moves,) * len(self.partitions))
        parts = (steps.before, actions, rewards.ravel(), after, scenario.rewards.discount * goes_on.ravel())
        dealt = [part.reshape(len(actions) // runs, -1, *part.shape[1:]) for part in parts]
        size = 1 + _WEIGHTS_AT_ONCE // (runs * self.features(after[0]).cells.size)
        for first in range(0, len(dealt[0]), size):
            x, a, r, y, discount = (part[first : first + size] for part in dealt)
            self.qssa.update(self.features(x), a, r, self.features(y), discount)

    @property
    def epsilon(self) -> float:
        """ε₀ B(n), with B = 𝓔ᵖ: for 0 < p < 1 it falls to zero more slowly than Theorem 3's bound (lines 27 to 29)."""
        settings = self.settings
        first = EPSILON[settings.rule] if settings.epsilon is None else settings.epsilon
        return float(first * error_bound(self.qssa.counts[self.leg]) ** settings.epsilon_power)

    def state(self) -> dict[str, np.ndarray]:
        """θ and the counts."""
        return {name: getattr(self.qssa, name).copy() for name in ("theta", "visits", "counts")}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        """Take up saved tables."""
        for name in self.state():
            getattr(self.qssa, name)[:] = state[name]
