"""What a game must offer for the phased learner to play it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

import numpy as np


class Game(Protocol):
    """A stochastic game with any state space, played in B trials at once. A state is an array of any shape."""

    @property
    def n_actions(self) -> Sequence[int]:
        """How many actions each of the N agents has."""

    @property
    def n_cells(self) -> Sequence[int]:
        """How many cells each agent's quantizer has."""

    @property
    def discounts(self) -> Sequence[float]:
        """Each agent's β, in [0, 1)."""

    def start(self, trials: int, rng: np.random.Generator) -> np.ndarray:
        """The first states, (B, ...)."""

    def quantize(self, agent: int, states: np.ndarray) -> np.ndarray:
        """The cell y = qⁱ(x) in which an agent sees each state: (B, ...) to integers (B,)."""

    def step(self, states: np.ndarray, actions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Draw the next states (B, ...) after the joint actions (N, B)."""

    def costs(self, states: np.ndarray, actions: np.ndarray, after: np.ndarray) -> np.ndarray:
        """Each agent's cost (N, B) of those steps, or (B,) for a common cost. Many steps come as one large B."""
