"""A scenario's agents, side by side in one process."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.coordination.history import History
from caql_ros.errors import InputError
from caql_ros.learning.base import find_learner
from caql_ros.learning.plugins import allow_code
from caql_ros.team.agent import Agent, Decision, abap_settings
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps


@dataclass
class Team:
    """Each agent decides alone. Agents that would hold identical tables and histories are given one copy."""

    scenario: Scenario
    learner_name: str
    agents: list[Agent]
    memories: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)
    """What Pilots have learned by driving, by robot name. The step simulator makes no use of it."""

    @classmethod
    def untrained(cls, scenario: Scenario, learner: str | None = None, seed: int = 0) -> Team:
        """A team that knows nothing. `learner` overrides the scenario's, and is trusted as the caller's word."""
        if learner and ":" in learner:
            allow_code(learner)
        name = learner or scenario.learning.get("learner", "replay")
        kind, count = find_learner(name), len(scenario.robots)
        agents: list[Agent] = []
        for index in range(count):
            if agents and kind.shared:
                mind, history = agents[0].learner, agents[0].history
            else:
                mind = kind(scenario, index, np.random.default_rng([seed, 1, index]))
                history = History(abap_settings(scenario).history, count, 4)
            agents.append(Agent(index, mind, history, np.random.default_rng([seed, 2, index])))
        return cls(scenario, name, agents)

    @property
    def steps(self) -> int:
        """How many team steps were learned from."""
        return max(agent.steps for agent in self.agents)

    @property
    def one_per_learner(self) -> list[Agent]:
        """One agent for each distinct learner."""
        return list({id(agent.learner): agent for agent in reversed(self.agents)}.values())[::-1]

    def act(self, positions: ArrayLike) -> np.ndarray:
        """Moves (E, N) for positions (E, N, 2): 0 to 4 are N, S, E, W and wait. Call it once a step.

        It learns nothing, but remembers recent calls so as to notice a stall.
        """
        positions = np.asarray(positions, float)
        if positions.shape[1:] != (len(self.agents), 2):
            raise InputError(f"positions must have the shape (episodes, {len(self.agents)}, 2), not {positions.shape}")
        if not np.isfinite(positions[:, self.agents[0].learner.active]).all():
            raise InputError("positions must be finite")
        if not len(positions):
            return np.empty((0, len(self.agents)), np.int64)
        return np.stack([decision.move for decision in self.decide(positions)], 1)

    def decide(self, positions: np.ndarray, explore: bool = False) -> list[Decision]:
        """Every agent's decision."""
        return [agent.decide(positions, explore) for agent in self.agents]

    def observe(self, steps: Steps) -> None:
        """Let every agent learn from these steps."""
        for agent in self.one_per_learner:
            agent.observe(steps)

    def refit(self) -> None:
        """Bring every agent's values up to date with what it has observed."""
        for agent in self.one_per_learner:
            agent.learner.refit()

    def aim(self, goals: ArrayLike, active: np.ndarray | None = None) -> None:
        """Give the team new goals (N, 2)."""
        for agent in self.one_per_learner:
            agent.learner.aim(np.asarray(goals, float), active)

    def forget_calls(self) -> None:
        """Begin new episodes."""
        for agent in self.one_per_learner:
            agent.learner.forget_calls()
