"""The environment: episodes of the step simulator."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from caql_ros.errors import InputError, RunError
from caql_ros.files import not_one_of
from caql_ros.learning.observation import NEIGHBOURS, SIGHT, local_observation
from caql_ros.pettingzoo_env.placing import new_goal, with_team_of
from caql_ros.pettingzoo_env.rendering import Renderer, close_window, show
from caql_ros.team.evaluation import EPISODE_STEPS, STARTS
from caql_ros.world.rewards import judge
from caql_ros.world.scenario import Scenario
from caql_ros.world.scenario_file import load_scenario
from caql_ros.world.simulator import StepSimulator

DISC_EPISODE_STEPS = 1000
FRAMES_A_SECOND = 10
RENDER_MODES = ("rgb_array", "human")
CHOICES = {
    "starts": STARTS,
    "observation": ("state", "local"),
    "goals": ("scenario", "episode", "endless"),
    "reward": ("team", "own"),
    "render_mode": RENDER_MODES,
}


class TeamEnv(ParallelEnv):
    """By default every robot observes all positions (N, 2) and gets the team's reward, as in the paper.

    Discs terminate when all are home, and points start again; with endless goals a robot gets its next on arrival.
    `max_steps` truncates. docs/pettingzoo.md describes each choice.
    """

    def __init__(
        self,
        scenario: Scenario | str | Path,
        max_steps: int | None = None,
        starts: str = "random",
        *,
        observation: str = "state",
        goals: str = "scenario",
        reward: str = "team",
        robots: int | None = None,
        sight: float = SIGHT,
        neighbours: int = NEIGHBOURS,
        render_mode: str | None = None,
    ) -> None:
        chosen = (starts, observation, goals, reward, render_mode or "rgb_array")
        for (key, choices), value in zip(CHOICES.items(), chosen, strict=True):
            if value not in choices:
                raise InputError(f"unknown {key} {not_one_of(value, choices)}")
        scenario = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
        self.scenario = scenario = scenario if robots is None else with_team_of(scenario, robots)
        self.max_steps = max_steps or (EPISODE_STEPS if scenario.is_points else DISC_EPISODE_STEPS)
        self.starts, self.render_mode, self.sight, self.neighbours = starts, render_mode, sight, neighbours
        self._observation, self._goal_rule, self._reward = observation, goals, reward
        self._renderer = Renderer(scenario) if render_mode else None
        self._simulator = StepSimulator(scenario, np.random.default_rng())
        self._positions, self._goals, self._steps = scenario.starts, scenario.goals, 0

        self.metadata = {"name": "caql_ros_v0", "render_modes": [*RENDER_MODES], "render_fps": FRAMES_A_SECOND}
        self.possible_agents = list(scenario.names)
        self.agents: list[str] = []
        self.state_space = self._state_box()
        self.observation_spaces = {
            name: self._state_box() if observation == "state" else spaces.Box(-1, 1, seen.shape, np.float32)
            for name, seen in self._observe().items()
        }
        self.action_spaces: dict[str, Any] = {name: spaces.Discrete(scenario.n_moves) for name in scenario.names}

    def observation_space(self, agent: str) -> spaces.Space:
        """That of `state`, or of `local_observation`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        """0 to 4 are N, S, E, W and, for discs, wait."""
        return self.action_spaces[agent]

    @property
    def goals(self) -> np.ndarray:
        """Where the robots are bound now, (N, 2)."""
        return self._goals.copy()

    def state(self) -> np.ndarray:
        """The positions (N, 2) in metres in the map frame. Goals that can change stand beside them, (N, 4)."""
        return self._positions.copy() if self._goal_rule == "scenario" else np.c_[self._positions, self._goals]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Begin an episode."""
        if seed is not None:
            self._simulator = StepSimulator(self.scenario, np.random.default_rng(seed))
        self._positions = self._simulator.random_starts(1)[0] if self.starts == "random" else self.scenario.starts
        if self._goal_rule != "scenario":
            self._goals = np.full(self._goals.shape, np.nan)
            self._deal_goals(np.arange(len(self._goals)))
        self.agents, self._steps = list(self.possible_agents), 0
        if self.render_mode == "human":
            self.render()
        return self._observe(), {name: {} for name in self.agents}

    def step(self, actions: dict[str, Any]) -> Any:
        """Drive one move each.

        Infos say whether the own move was `cut` or ended `at_goal`, and whether the team `crashed` or is `home`.
        """
        scenario, names = self.scenario, self.agents
        outcome = self._simulator.step(self._positions[None], self._moves(actions)[None])
        self._positions, cut = outcome.after[0], outcome.cut[0]
        team_reward, crashed, home = (part[0] for part in judge(scenario, outcome.after, outcome.cut, self._goals))
        at_goal = scenario.at_goal(self._positions, self._goals)
        rewards = self._rewards(float(team_reward), at_goal, cut | (crashed & scenario.is_points))

        terminated = False
        if self._goal_rule == "endless":
            self._deal_goals(np.flatnonzero(at_goal))
        elif home and scenario.is_points:
            self._positions = self._simulator.random_starts(1)[0]
        else:
            terminated = bool(home)
        self._steps += 1
        truncated = self._steps >= self.max_steps and not terminated
        self.agents = [] if terminated or truncated else names
        if self.render_mode == "human":
            self.render()

        team = {"crashed": bool(crashed), "home": bool(home)}
        return (
            self._observe(),
            dict(zip(names, rewards.tolist(), strict=True)),
            dict.fromkeys(names, terminated),
            dict.fromkeys(names, truncated),
            {name: {"cut": bool(cut[k]), "at_goal": bool(at_goal[k]), **team} for k, name in enumerate(names)},
        )

    def render(self) -> np.ndarray | None:
        """The floor from above: pixels (height, width, 3) in the mode `rgb_array`, and a window in `human`."""
        if self._renderer is None:
            raise RunError('nothing is drawn without a mode. Give TeamEnv render_mode="rgb_array" or "human".')
        pixels = self._renderer.draw(self._positions, self._goals)
        if self.render_mode == "rgb_array":
            return pixels
        show(pixels, 1 / FRAMES_A_SECOND)
        return None

    def close(self) -> None:
        """Close the window, if there is one."""
        if self.render_mode == "human":
            close_window()

    def _moves(self, actions: dict[str, Any]) -> np.ndarray:
        if not self.agents:
            raise RunError("no episode is running. Call reset().")
        for name in self.agents:
            if actions.get(name) not in range(self.scenario.n_moves):
                raise InputError(f"{name}: give a move from 0 to {self.scenario.n_moves - 1}, not {actions.get(name)}.")
        return np.array([int(actions[name]) for name in self.agents])

    def _rewards(self, team_reward: float, at_goal: np.ndarray, in_crash: np.ndarray) -> np.ndarray:
        """(N,). With endless goals no step is the last, so an arrival earns a reward in place of a cost a step."""
        sizes, endless = self.scenario.rewards, self._goal_rule == "endless"
        own = sizes.crash * in_crash + (sizes.goal * at_goal if endless else at_goal - 1.0)
        return own if self._reward == "own" else np.full(len(own), own.sum() if endless else team_reward)

    def _deal_goals(self, robots: np.ndarray) -> None:
        for robot in robots:
            position, rng = self._positions[robot], self._simulator.rng
            self._goals[robot] = new_goal(self.scenario, robot, position, self._goals, rng)

    def _observe(self) -> dict[str, np.ndarray]:
        names = self.possible_agents
        if self._observation == "state":
            return {name: self.state() for name in names}
        seen = local_observation(self.scenario, self._positions, self._goals, None, self.sight, self.neighbours)
        return dict(zip(names, seen, strict=True))

    def _state_box(self) -> spaces.Box:
        floor = self.scenario.floor
        corners = floor.to_map(floor.boxes[:4, [0, 1, 2, 3, 0, 3, 2, 1]].reshape(-1, 2))
        robots, columns = self.state().shape
        low, high = (np.tile(edge, (robots, columns // 2)) for edge in (corners.min(axis=0), corners.max(axis=0)))
        return spaces.Box(low, high, dtype=np.float64)
