"""Which policies are best replies to which: the table that both papers' analyses start from."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from caql_ros.errors import InputError
from caql_ros.games.finite import FiniteGame

MAX_JOINT_POLICIES = 65_536
MAX_OWN_POLICIES = 512
ROUNDING = 1e-13  # Of one linear solve, relative. Payoffs of a matrix game are compared exactly.


def check_size(n_actions: Sequence[int], n_states: int) -> None:
    """Refuse a game whose joint policies are too many to list."""
    joint, own = math.prod(n_actions) ** n_states, max(n_actions) ** n_states
    if joint > MAX_JOINT_POLICIES or own > MAX_OWN_POLICIES:
        size = f"{joint:,}" if joint < 10**15 else f"about 10^{math.log10(joint):.0f}"
        raise InputError(
            f"the game has {size} joint policies ({' × '.join(map(str, n_actions))} actions in {n_states} state(s)). "
            f"The limit is {MAX_JOINT_POLICIES:,}, and {MAX_OWN_POLICIES} for one agent. Use fewer states or actions."
        )


def best_replies(game: FiniteGame) -> np.ndarray:
    """Booleans (N, P₁, ..., P_N): at [i, π], whether πⁱ is a best reply to π⁻ⁱ from every state."""
    check_size(game.n_actions, game.n_states)
    return np.array([_best_replies_of(game, agent) for agent in range(len(game.n_actions))])


def _best_replies_of(game: FiniteGame, agent: int) -> np.ndarray:
    """With the others' policies fixed an agent faces an MDP, and a best reply takes an optimal action everywhere."""
    reduced = [1 if k == agent else count for k, count in enumerate(game.n_policies)]
    numbers = np.indices(reduced).reshape(len(reduced), -1)
    joint = [game.policy(k, number)[..., None] for k, number in enumerate(numbers)]  # each (reduced policy, S, 1)
    joint[agent] = joint[agent] + np.arange(game.n_actions[agent])
    states = np.arange(game.n_states)
    faced = (states[:, None], *joint)
    optimal = optimal_actions(game.payoffs[agent][faced], game.transitions[faced], game.discounts[agent])
    best = optimal[:, states, game.policy(agent, np.arange(game.n_policies[agent]))].all(axis=-1)
    return best.reshape(*reduced, -1).swapaxes(agent, -1)[..., 0]


def optimal_actions(rewards: np.ndarray, transitions: np.ndarray, discount: float) -> np.ndarray:
    """Booleans (B, S, A) for B MDPs with rewards (B, S, A) and transitions (B, S, A, S), by policy iteration."""
    mdps, states = np.arange(len(rewards))[:, None], np.arange(rewards.shape[1])
    policy = rewards.argmax(axis=-1)
    while True:
        played = mdps, states, policy
        values = np.linalg.solve(np.eye(states.size) - discount * transitions[played], rewards[played][..., None])
        q = rewards + discount * (transitions @ values[:, None])[..., 0]
        tolerance = ROUNDING * discount / (1 - discount) * np.abs(values).max(axis=1, keepdims=True)
        optimal = q >= q.max(axis=-1, keepdims=True) - tolerance
        if optimal[played].all():
            return optimal
        policy = np.where(optimal[played], policy, q.argmax(axis=-1))
