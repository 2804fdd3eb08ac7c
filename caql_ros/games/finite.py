"""Games with finitely many states. A matrix game is the case of one state."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class FiniteGame:
    """A stochastic game that every agent observes exactly. It follows the `Game` protocol.

    A policy of an agent is one action a state. Policies are numbered with state 0's action as the leading digit.
    """

    payoffs: np.ndarray  # (N, S, A₁, ..., A_N) rewards; a cost is a negative reward
    transitions: np.ndarray  # (S, A₁, ..., A_N, S)
    discounts: Sequence[float]

    @property
    def n_states(self) -> int:
        return len(self.transitions)

    @property
    def n_actions(self) -> tuple[int, ...]:
        return self.payoffs.shape[2:]

    @property
    def n_cells(self) -> tuple[int, ...]:
        return (self.n_states,) * len(self.payoffs)

    @property
    def n_policies(self) -> tuple[int, ...]:
        """How many policies each agent has."""
        return tuple(actions**self.n_states for actions in self.n_actions)

    def policy(self, agent: int, number: np.ndarray) -> np.ndarray:
        """The actions (..., S) of an agent's numbered policies."""
        return number[..., None] // self._digits(agent) % self.n_actions[agent]

    def policy_number(self, agent: int, actions: np.ndarray) -> np.ndarray:
        """The inverse of `policy`."""
        return actions @ self._digits(agent)

    def _digits(self, agent: int) -> np.ndarray:
        return self.n_actions[agent] ** np.arange(self.n_states)[::-1]

    @cached_property
    def _cumulative(self) -> np.ndarray:
        return self.transitions.cumsum(axis=-1)[..., :-1]

    def start(self, trials: int, rng: np.random.Generator) -> np.ndarray:
        return rng.integers(self.n_states, size=trials)

    def quantize(self, agent: int, states: np.ndarray) -> np.ndarray:
        return states

    def step(self, states: np.ndarray, actions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if self.n_states == 1:
            return states
        return (self._cumulative[(states, *actions)] <= rng.random((len(states), 1))).sum(axis=1)

    def costs(self, states: np.ndarray, actions: np.ndarray, after: np.ndarray) -> np.ndarray:
        played = np.ravel_multi_index((states, *actions), self.payoffs.shape[1:])
        return -self.payoffs.reshape(len(self.payoffs), -1).take(played, axis=1)


def matrix_game(*payoffs: ArrayLike, discount: float = 0.0) -> FiniteGame:
    """The repeated game of one common reward table, or of one table an agent. Agent 1's action is the first index."""
    tables = np.array(payoffs, dtype=float)
    shape = tables.shape[1:]
    return FiniteGame(
        np.broadcast_to(tables[:, None], (len(shape), 1, *shape)).copy(),
        np.ones((1, *shape, 1)),
        (discount,) * len(shape),
    )
