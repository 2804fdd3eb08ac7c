"""Peer: independent tabular Q-learning. Each robot sees both cells and the reward, but only its own move."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.paper_task import Checkpoint, Episodes
from caql_ros.world.floor import TOUCH
from caql_ros.world.scenario import Scenario

TEAMS = 64
SEARCH_MARKS = (200_000, 1_000_000)


class Setting(NamedTuple):
    middle_bins: int  # along each axis, between the cuts at 0.1 and 0.9
    wall_bins: bool  # whether touching a wall is a bin of its own
    alpha: float
    epsilon: float
    optimism: float  # the first value of Q


SEARCHED = tuple(
    Setting(*bins, *rest)
    for bins in ((1, False), (3, False), (1, True))
    for rest in ((0.1, 0.2, 0.0), (0.03, 0.2, 0.0), (0.1, 0.05, 40.0), (0.03, 0.05, 40.0))
)
BEST = {"paper_room": SEARCHED[7], "paper_corridor": SEARCHED[7]}
"""The best return after 10⁶ steps."""


def learn(scenario: Scenario, seed: int, marks: Iterable[int], setting: Setting) -> Iterator[Checkpoint]:
    """Train up to each mark, ε-greedily. Teams that meet in one entry in one step count once."""
    cuts = np.linspace(0.1 + TOUCH, 0.9 - TOUCH, setting.middle_bins + 1)
    if setting.wall_bins:
        cuts = np.union1d(cuts, [TOUCH, 0.1 - TOUCH, 0.9 + TOUCH, 1 - TOUCH])
    digits = (len(cuts) + 1) ** np.arange(4)
    rng, robots = np.random.default_rng([seed, 1]), np.arange(2)
    q = setting.optimism + 1e-6 * rng.random(((len(cuts) + 1) ** 4, 2, scenario.n_moves))

    def cell(positions: np.ndarray) -> np.ndarray:
        return cuts.searchsorted(positions).reshape(-1, 4) @ digits

    batch, steps, seconds = Episodes(scenario, TEAMS, seed), 0, 0.0
    here = cell(batch.positions)
    for mark in marks:
        began = time.process_time()
        while steps < mark:
            strays = rng.random((TEAMS, 2)) < setting.epsilon
            moves = np.where(strays, rng.integers(scenario.n_moves, size=(TEAMS, 2)), q[here].argmax(axis=-1))
            reward, there = batch.step(moves).reward, cell(batch.positions)
            target = reward[:, None] + scenario.rewards.discount * q[there].max(axis=-1)
            entries = here[:, None], robots, moves
            q[entries] += setting.alpha * (target - q[entries])
            here, steps = there, steps + TEAMS
        seconds += time.process_time() - began
        yield Checkpoint(steps, seconds, [lambda positions: q[cell(positions)].argmax(axis=-1)])
