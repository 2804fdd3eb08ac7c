"""Biased adaptive play in a repeated matrix game (Melo and Ribeiro, section 2.2.2)."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.coordination.abap import biased_play
from caql_ros.coordination.virtual_game import VirtualGame, draw_from
from caql_ros.errors import InputError


def play_bap(
    payoffs: ArrayLike, rounds: int = 200, trials: int = 1, memory: int | None = None, sample: int = 3, seed: int = 0
) -> np.ndarray:
    """The plays (rounds, trials, N) of N agents with a common reward, agent 1's action being its first index.

    `memory` is m, by default K (N + 2), and `sample` is K. The first m plays are random.
    """
    table = np.asarray(payoffs, dtype=float)
    agents, most = table.ndim, max(table.shape)
    memory = sample * (agents + 2) if memory is None else memory
    if not 0 < sample <= memory:
        raise InputError(f"sample must lie between 1 and memory ({memory}), not {sample}.")
    padded = np.pad(table, [(0, most - count) for count in table.shape], constant_values=-np.inf)
    joint, members = np.tile(padded.ravel(), (trials, 1)), np.tile(np.arange(agents), (trials, 1))
    games = [VirtualGame(joint, members, agent, most, epsilon=0.0) for agent in range(agents)]
    rngs = [np.random.default_rng([seed, agent]) for agent in range(agents)]
    plays = np.stack(
        [rng.integers(count, size=(rounds, trials)) for rng, count in zip(rngs, table.shape, strict=True)], -1
    )
    for now in range(memory, rounds):
        for agent, (game, rng) in enumerate(zip(games, rngs, strict=True)):
            ages = np.sort(rng.random((trials, memory)).argsort(axis=1)[:, :sample])
            allowed = biased_play(game.optimal, *game.split(plays[now - 1 - ages, np.arange(trials)[:, None]]))
            plays[now, :, agent] = draw_from(allowed[:, : table.shape[agent]], rng)
    return plays
