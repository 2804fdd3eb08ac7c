"""Theorems 2 and 3, tried on a finite MDP whose limits can be worked out."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from caql_ros.games.finite import FiniteGame
from caql_ros.learning.qssa import QSSA, Features, error_bound, one_over_n

# Three states in a ring, and two actions: one tends to stay, and one to go on.
_STAY = 0.1 + 0.7 * np.eye(3)
MDP = FiniteGame(np.array([[[0.0, 0.5], [1.0, 0.0], [2.0, 1.5]]]), np.stack([_STAY, np.roll(_STAY, 1, 1)], 1), [0.0])
SOFT_SETS = np.array([[1.0, 0.0], [0.9, 0.1], [0.6, 0.4]])
DISCOUNTS = (0.3, 0.95)  # Below and above ½, past which Theorem 3's rate fails.
RUNS = 10


class Errors(NamedTuple):
    """‖θ − θ*‖ in the max norm as steps go by, the median of several runs."""

    rule: str
    discount: float
    steps: np.ndarray
    relative: np.ndarray  # over ‖θ*‖, which is the error at the start
    over_bound: np.ndarray  # over Theorem 3's 𝓔: bounded if the theorem's rate holds


def fixed_point(sets: np.ndarray, discount: float, per_cell: bool) -> np.ndarray:
    """θ* (M, A) for φ = `sets` (S, M) under the uniform policy, whose states are uniform too.

    It is equation (10), θ(a) = E[φ (HQ)(x, a)]. Per cell each row is divided by E[φᵢ]; with a set a state, that is Q*.
    """
    weights = sets.T / (sets.sum(axis=0)[:, None] if per_cell else len(sets))
    theta = np.zeros((sets.shape[1], MDP.n_actions[0]))
    for _ in range(1000):
        theta = weights @ (MDP.payoffs[0] + discount * MDP.transitions @ (sets @ theta).max(axis=1))
    return theta


def track_errors(per_cell: bool, steps: int, seed: int) -> list[Errors]:
    """Learn with α = 1/n at each of `DISCOUNTS`: per cell with a set a state, or by equation (9) with two soft sets."""
    rng, sets = np.random.default_rng(seed), np.eye(3) if per_cell else SOFT_SETS
    discounts = np.repeat(DISCOUNTS, RUNS)
    limits = np.repeat([fixed_point(sets, discount, per_cell) for discount in DISCOUNTS], RUNS, axis=0)
    tables = QSSA(len(discounts), sets.shape[1], MDP.n_actions[0], one_over_n, per_cell)
    marks = np.geomspace(100, steps, 13).round().astype(int)
    path, errors, bounds = [MDP.start(len(discounts), rng)], [], []
    for count in np.diff(marks, prepend=0):
        for actions in np.array_split(rng.integers(2, size=(count, len(discounts))), 1 + count // 10_000):
            path = path[-1:]
            for action in actions:
                path.append(MDP.step(path[-1], action[None], rng))
            states = np.array(path)
            before, after = (
                Features(np.arange(sets.shape[1]) + 0 * x[..., None], sets[x]) for x in (states[:-1], states[1:])
            )
            tables.update(before, actions, MDP.payoffs[0][states[:-1], actions], after, discounts)
        errors.append(np.abs(tables.theta - limits).max(axis=(1, 2)))
        bounds.append(error_bound(tables.counts))
    relative, over_bound = (
        np.median((np.array(errors) / scale).T.reshape(len(DISCOUNTS), RUNS, -1), axis=1)
        for scale in (limits.max(axis=(1, 2)), np.array(bounds))
    )
    rule = "per cell" if per_cell else "equation (9)"
    return [Errors(rule, discount, marks, relative[k], over_bound[k]) for k, discount in enumerate(DISCOUNTS)]
