"""Approximate biased adaptive play (Melo and Ribeiro, 2009, Algorithm 1, lines 6 to 22)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from caql_ros.coordination.history import History, Quantizer, Similarity, squared_distance
from caql_ros.coordination.virtual_game import VirtualGame, draw_from


@dataclass(frozen=True)
class AbapSettings:
    """The scenario's `abap` keys."""

    epsilon: float = 0.1
    neighbours: int = 12
    """m: how many of the most similar past states are looked at."""
    sample: int = 3
    """K: how many of their plays are drawn."""
    history: int = 1000
    radius: float | None = None
    """Past states farther than this are ignored."""
    ties: str = "value"
    """`random` is the rule as printed; `value` lets the robot's own Q choose among equal best responses."""
    similarity: Similarity = squared_distance
    quantizer: Quantizer | None = None
    """With `compare: sets`, what gives a state's sets. The similarity then sees those, and not the positions."""


class Coordinator(Protocol):
    """Anything that picks one robot's move."""

    def choose(self, game: VirtualGame, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """(E,) own moves. `states` (E, N, F) says where each robot is and where it is bound."""


def biased_play(
    optimal: np.ndarray, own: np.ndarray, others: np.ndarray, drawn: np.ndarray | None = None
) -> np.ndarray:
    """The own moves that biased adaptive play allows, as a mask (E, A): lines 13 to 21.

    `optimal` (E, A, B) marks the set D, by own move and the others' joint move. `own` and `others` (E, K) are a
    K-sample of past plays, most recent first. `drawn` (E, K) marks its real entries, which come first.
    """
    rows = np.arange(len(optimal))
    drawn = np.ones(own.shape, bool) if drawn is None else drawn
    fits = optimal[rows[:, None], :, others] & drawn[..., None]
    payoff = fits.sum(1)  # EP, times K
    best = payoff == payoff.max(1, keepdims=True)  # BR, equation (8)
    in_d = optimal[rows[:, None], own, others] & drawn
    biased = ((others == others[:, :1]) | ~drawn).all(1) & in_d.any(1)  # conditions 1 and 2
    most_recent = own[rows, in_d.argmax(1)]
    return np.where(biased[:, None], np.arange(optimal.shape[1]) == most_recent[:, None], best)


class Abap:
    """One robot's ABAP."""

    def __init__(self, settings: AbapSettings, history: History) -> None:
        self.settings, self.history = settings, history
        self._last = np.empty(0)

    def choose(self, game: VirtualGame, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """(E,) own moves."""
        if self.settings.ties == "random":
            if len(self.history) <= self.settings.neighbours:
                return rng.integers(game.moves, size=len(states))
            return draw_from(biased_play(game.optimal, *self._sample(game, states, rng)), rng)
        moves = game.greedy
        # The past matters only where more than one own move is part of D. Skipping the rest saves most of the search.
        rows = np.flatnonzero((game.optimal.any(2).sum(1) > 1) & self._moved(states))
        if len(rows) and len(self.history):
            moves[rows] = self._by_value(game.rows(rows), states[rows], rng, moves[rows])
        return moves

    def _moved(self, states: np.ndarray) -> np.ndarray:
        """Whether the team has moved since the last call. A convention that goes nowhere is not followed again."""
        last, self._last = self._last, states
        return (last != states).any((1, 2)) if last.shape == states.shape else np.ones(len(states), bool)

    def _by_value(
        self, game: VirtualGame, states: np.ndarray, rng: np.random.Generator, greedy: np.ndarray
    ) -> np.ndarray:
        own, others, drawn = self._sample(game, states, rng)
        rows = np.arange(len(own))
        value = game.q.max(2)
        value[rows, greedy] += 1e-9
        return np.where(biased_play(game.optimal, own, others, drawn), value, -np.inf).argmax(1)

    def _sample(
        self, game: VirtualGame, states: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A K-sample of the plays at the m nearest states (lines 11 and 12), as `biased_play` takes it."""
        settings, history = self.settings, self.history
        ages, distance = history.nearest(
            states, game.members, settings.neighbours, settings.similarity, settings.quantizer
        )
        far = distance > (np.inf if settings.radius is None else settings.radius**2)
        rows = np.arange(len(ages))[:, None]
        picked = (rng.random(ages.shape) + far).argsort(1)[:, : settings.sample]
        ages = np.sort(np.where(far, len(history), ages)[rows, picked])
        drawn = ages < len(history)
        return *game.split(history.plays[(ages * drawn)[..., None], game.members[:, None]]), drawn
