"""Any scenario as a PettingZoo `ParallelEnv`. It needs the `[pettingzoo]` extra."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from caql_ros.errors import InputError, RunError
from caql_ros.files import not_one_of
from caql_ros.team.evaluation import EPISODE_STEPS, STARTS
from caql_ros.team.training import restarted
from caql_ros.world.scenario import Scenario
from caql_ros.world.scenario_file import load_scenario
from caql_ros.world.simulator import StepSimulator

DISC_EPISODE_STEPS = 1000


class TeamEnv(ParallelEnv):
    """One episode of the step simulator. Every robot observes all positions (N, 2), and gets the team's reward.

    Discs terminate when all are home. Points start again when they are, as in the paper. `max_steps` truncates.
    """

    def __init__(self, scenario: Scenario | str | Path, max_steps: int | None = None, starts: str = "random") -> None:
        if starts not in STARTS:
            raise InputError(f"unknown starts {not_one_of(starts, STARTS)}")
        self.scenario = scenario = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
        self.metadata = {"name": "caql_ros_v0", "render_modes": []}
        self.render_mode = None
        self.max_steps, self.starts = max_steps or (EPISODE_STEPS if scenario.is_points else DISC_EPISODE_STEPS), starts
        self.possible_agents = list(scenario.names)
        self.agents: list[str] = []
        corners = scenario.floor.to_map(scenario.floor.boxes[:4, [0, 1, 2, 3, 0, 3, 2, 1]].reshape(-1, 2))
        low, high = (np.tile(edge, (len(scenario.robots), 1)) for edge in (corners.min(axis=0), corners.max(axis=0)))
        self.state_space = spaces.Box(low, high, dtype=np.float64)
        self.observation_spaces = {name: spaces.Box(low, high, dtype=np.float64) for name in scenario.names}
        self.action_spaces: dict[str, Any] = {name: spaces.Discrete(scenario.n_moves) for name in scenario.names}
        self._simulator = StepSimulator(scenario, np.random.default_rng())
        self._positions, self._steps = scenario.starts[None], 0

    def observation_space(self, agent: str) -> spaces.Space:
        """Metres in the map frame, in the scenario's order of robots."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        """0 to 4 are N, S, E, W and, for discs, wait."""
        return self.action_spaces[agent]

    def state(self) -> np.ndarray:
        """The positions (N, 2)."""
        return self._positions[0].copy()

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Begin an episode."""
        if seed is not None:
            self._simulator = StepSimulator(self.scenario, np.random.default_rng(seed))
        self._positions = self._simulator.random_starts(1) if self.starts == "random" else self.scenario.starts[None]
        self.agents, self._steps = list(self.possible_agents), 0
        return {name: self.state() for name in self.agents}, {name: {} for name in self.agents}

    def step(self, actions: dict[str, Any]) -> Any:
        """Drive one move each. Infos say whether the own move was `cut`, and the team `crashed` or is `home`."""
        names, points = self.agents, self.scenario.is_points
        if not names:
            raise RunError("no episode is running. Call reset().")
        for name in names:
            if actions.get(name) not in range(self.scenario.n_moves):
                raise InputError(f"{name}: give a move from 0 to {self.scenario.n_moves - 1}, not {actions.get(name)}.")
        outcome = self._simulator.step(self._positions, np.array([[int(actions[name]) for name in names]]))
        self._positions = restarted(self._simulator, outcome) if points else outcome.after
        self._steps += 1
        team = {"crashed": bool(outcome.crashed[0]), "home": bool(outcome.home[0])}
        terminated = team["home"] and not points
        truncated = self._steps >= self.max_steps and not terminated
        self.agents = [] if terminated or truncated else names
        return (
            {name: self.state() for name in names},
            dict.fromkeys(names, float(outcome.reward[0])),
            dict.fromkeys(names, terminated),
            dict.fromkeys(names, truncated),
            {name: {"cut": bool(cut), **team} for name, cut in zip(names, outcome.cut[0], strict=True)},
        )
