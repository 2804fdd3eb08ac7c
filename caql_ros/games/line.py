"""The line game of Altabaa, Yongacoglu and Yüksel: the example of a game with a continuous state."""

from __future__ import annotations

import numpy as np

_SHIFT = np.array([0.1, -0.1])  # 0.1 u¹u² with u = ±1: when the actions agree, and when they differ


class LineGame:
    """A point in [0, 1] moves right when the two agents choose alike, else left. Both earn 100 x."""

    n_actions = (2, 2)
    n_cells = (5, 5)
    discounts = (0.75, 0.75)

    def start(self, trials: int, rng: np.random.Generator) -> np.ndarray:
        return np.zeros(trials)

    def quantize(self, agent: int, states: np.ndarray) -> np.ndarray:
        return (states * 4 + 0.5).astype(int)  # the nearest of 0, 0.25, ..., 1

    def step(self, states: np.ndarray, actions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return np.minimum(np.maximum(states + _SHIFT[actions[0] ^ actions[1]], 0.0), 1.0)

    def costs(self, states: np.ndarray, actions: np.ndarray, after: np.ndarray) -> np.ndarray:
        return -100.0 * states
