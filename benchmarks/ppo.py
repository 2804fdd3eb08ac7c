"""Peer: Stable-Baselines3 PPO as one central controller, on the batched simulator."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

from benchmarks.paper_task import Checkpoint, Episodes
from caql_ros.team.evaluation import EPISODE_STEPS
from caql_ros.world.scenario import Scenario

TEAMS = 128
SEARCH_MARKS = (250_000, 500_000)
REWARD_SCALE = 0.05


class Setting(NamedTuple):
    rollout: int  # steps of each team between updates
    batch: int
    epochs: int
    learning_rate: float
    entropy: float
    gae_lambda: float
    activation: str


SEARCHED = (
    Setting(16, 64, 10, 3e-4, 0.0, 0.95, "Tanh"),  # the library's defaults
    Setting(32, 512, 10, 1e-3, 0.01, 0.9, "Tanh"),
    Setting(32, 512, 10, 3e-3, 0.01, 0.8, "Tanh"),
    Setting(32, 512, 10, 1e-3, 0.01, 0.8, "ReLU"),
    Setting(32, 512, 10, 3e-3, 0.01, 0.8, "ReLU"),
    Setting(32, 512, 10, 3e-3, 0.03, 0.6, "ReLU"),
    Setting(16, 512, 4, 3e-3, 0.003, 0.8, "ReLU"),
    Setting(64, 1024, 10, 3e-3, 0.003, 0.6, "ReLU"),
)
BEST = {"paper_room": SEARCHED[6], "paper_corridor": SEARCHED[2]}
"""In the room the first to reach the target, and in the corridor, where none does, the one with the best return."""


def _observe(positions: np.ndarray) -> np.ndarray:
    """Both positions and their difference, centred."""
    return np.hstack([4 * positions.reshape(-1, 4) - 2, 4 * (positions[:, 0] - positions[:, 1])]).astype(np.float32)


class _Teams(VecEnv):
    """Episodes of the test's length. Their end is a truncation, so PPO bootstraps past it."""

    render_mode = None

    def __init__(self, scenario: Scenario, seed: int) -> None:
        super().__init__(TEAMS, spaces.Box(-4, 4, (6,)), spaces.MultiDiscrete([4, 4]))
        self.batch, self.age = Episodes(scenario, TEAMS, seed), 0

    def reset(self) -> np.ndarray:
        self.batch.positions, self.age = self.batch.simulator.random_starts(TEAMS), 0
        return _observe(self.batch.positions)

    def step_async(self, actions: np.ndarray) -> None:
        self.moves = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        rewards = (REWARD_SCALE * self.batch.step(self.moves).reward).astype(np.float32)
        seen = _observe(self.batch.positions)
        self.age += 1
        if self.age < EPISODE_STEPS:
            return seen, rewards, np.zeros(TEAMS, bool), [{}] * TEAMS
        ends = [{"terminal_observation": last, "TimeLimit.truncated": True} for last in seen]
        return self.reset(), rewards, np.ones(TEAMS, bool), ends

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name)] * TEAMS

    def _unused(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("PPO does not call this")

    close = set_attr = env_method = env_is_wrapped = _unused


def _act(model: PPO, deterministic: bool, positions: np.ndarray) -> np.ndarray:
    return model.predict(_observe(positions), deterministic=deterministic)[0]


def learn(scenario: Scenario, seed: int, marks: Iterable[int], setting: Setting) -> Iterator[Checkpoint]:
    """Train up to each mark. The greedy and the sampling policy are both offered."""
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    model = PPO(
        "MlpPolicy",
        _Teams(scenario, seed),
        learning_rate=setting.learning_rate,
        n_steps=setting.rollout,
        batch_size=setting.batch,
        n_epochs=setting.epochs,
        gamma=scenario.rewards.discount,
        gae_lambda=setting.gae_lambda,
        ent_coef=setting.entropy,
        policy_kwargs={"activation_fn": getattr(torch.nn, setting.activation)},
        seed=seed,
        device="cpu",
    )
    seconds = 0.0
    for mark in marks:
        began = time.process_time()
        model.learn(mark - model.num_timesteps, reset_num_timesteps=False)
        seconds += time.process_time() - began
        yield Checkpoint(model.num_timesteps, seconds, [partial(_act, model, greedy) for greedy in (True, False)])
