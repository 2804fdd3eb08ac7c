"""The paper's two tasks as every contender meets them: one batched simulator to learn on, and one judge."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from caql_ros.team.evaluation import EPISODE_STEPS
from caql_ros.team.training import restarted
from caql_ros.world.scenario import Scenario
from caql_ros.world.simulator import Outcome, StepSimulator

TASKS = ("paper_room", "paper_corridor")

Policy = Callable[[np.ndarray], np.ndarray]
"""Positions (E, 2, 2) to moves (E, 2)."""


class Checkpoint(NamedTuple):
    """A contender after some learning. It is judged by the best of its `policies`."""

    steps: int
    seconds: float
    policies: list[Policy]


class Score(NamedTuple):
    mean_return: float
    crashes: float
    success: float


class Episodes:
    """A batch of teams, each restarted when it reaches its goals."""

    def __init__(self, scenario: Scenario, count: int, seed: int) -> None:
        self.simulator = StepSimulator(scenario, np.random.default_rng(seed))
        self.positions = self.simulator.random_starts(count)

    def step(self, moves: np.ndarray) -> Outcome:
        outcome = self.simulator.step(self.positions, moves)
        self.positions = restarted(self.simulator, outcome)
        return outcome


def score(scenario: Scenario, policies: list[Policy], episodes: int = 1000) -> Score:
    """The paper's test, on starts that no contender has learned from."""
    scores = []
    for policy in policies:
        batch = Episodes(scenario, episodes, seed=10**6)
        outcomes = [batch.step(policy(batch.positions)) for _ in range(EPISODE_STEPS)]
        _, rewards, _, crashed, home = (np.array(part) for part in zip(*outcomes, strict=True))
        returns = scenario.rewards.discount ** np.arange(EPISODE_STEPS) @ rewards
        scores.append(Score(float(returns.mean()), float(crashed.sum(axis=0).mean()), float(home.any(axis=0).mean())))
    return max(scores)


def milestones(first: int, budget: int) -> Iterator[int]:
    """The step counts at which a contender is judged: a quarter more each time."""
    steps = float(first)
    while steps < budget:
        yield round(steps)
        steps *= 1.25
    yield budget
