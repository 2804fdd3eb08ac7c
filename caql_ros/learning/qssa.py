"""Q-learning with soft-state aggregation: Melo and Ribeiro, section 3."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

StepSize = Callable[[np.ndarray], np.ndarray]
"""α as a function of n, which starts at 1 and counts the present visit too, as in Algorithm 1."""


class Features(NamedTuple):
    """φ(x), by the K different cells in which it may be above zero. Both arrays are (..., K)."""

    cells: np.ndarray
    weights: np.ndarray


def one_over_n(visits: np.ndarray) -> np.ndarray:
    """Theorem 3's step size."""
    return 1 / visits


def non_vanishing(floor: float, delay: float) -> StepSize:
    """A step size that falls from 1 towards `floor`, and is half way there after `delay` visits."""
    return lambda visits: floor + (1 - floor) * delay / (visits + (delay - 1))


def error_bound(counts: np.ndarray) -> np.ndarray:
    """Theorem 3's 𝓔 = √(α log Σα) with α = 1/n, for the least tried action; `counts` is n(a), (..., A).

    Σα is log n + 0.58. It is taken as e + log n, which has the same limit, and makes 𝓔 fall from 1 at n = 1.
    """
    least = counts.min(axis=-1)
    return np.sqrt(np.log(np.e + np.log(least)) / least)


class QSSA:
    """B independent tables θ (B, M, A), with Q(x, a) = φ(x)ᵀ θ(a).

    With `per_cell` only the active cells move, each by its own visit weight (Singh, Jaakkola and Jordan). Without it
    the update is equation (9) as printed, which also decays every other cell.
    """

    def __init__(self, tables: int, cells: int, actions: int, step_size: StepSize, per_cell: bool = True) -> None:
        self.step_size, self.per_cell = step_size, per_cell
        self.theta = np.zeros((tables, cells, actions))
        self.visits = np.ones(self.theta.shape)
        self.counts = np.ones((tables, actions))

    def view(self, table: int) -> QSSA:
        """One table by itself. It shares its memory, so it follows what is learned here."""
        one = copy(self)
        one.theta, one.visits, one.counts = (part[table : table + 1] for part in (self.theta, self.visits, self.counts))
        return one

    def q(self, features: Features, table: int | np.ndarray) -> np.ndarray:
        """Q(x, ·), (..., A). `table` broadcasts against (...)."""
        return self._q(features.cells + np.expand_dims(table, -1) * self.theta.shape[1], features.weights)

    def update(
        self, before: Features, actions: np.ndarray, rewards: np.ndarray, after: Features, discounts: ArrayLike
    ) -> None:
        """Learn from steps (T, B) in order. A discount of 0 ends the task."""
        tables, cells, n_actions = self.theta.shape
        each = np.arange(tables)
        rows, next_rows = (features.cells + each[:, None] * cells for features in (before, after))
        entries = rows * n_actions + actions[..., None]
        actions, discounts = (np.broadcast_to(array, entries.shape[:2]) for array in (actions, discounts))
        for t, discount in enumerate(discounts):
            target = rewards[t] + discount * np.maximum.reduce(self._q(next_rows[t], after.weights[t]), axis=-1)
            if self.per_cell:
                self._move_active_cells(entries[t], before.weights[t], target[:, None])
            else:
                self._equation_9((each, actions[t]), entries[t], before.weights[t], target[:, None])
        if self.per_cell:
            self.counts += np.bincount((each * n_actions + actions).ravel(), None, self.counts.size).reshape(tables, -1)

    def _q(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        active = self.theta.reshape(-1, self.theta.shape[-1]).take(rows, axis=0)
        return (active if rows.shape[-1] == 1 else weights[..., None, :] @ active)[..., 0, :]

    def _move_active_cells(self, entries: np.ndarray, weights: np.ndarray, target: np.ndarray) -> None:
        """θ(i, a) += α φᵢ(x) (target − θ(i, a))."""
        theta, visits = self.theta.ravel(), self.visits.ravel()
        visits[entries] = visited = visits[entries] + weights
        old = theta[entries]
        theta[entries] = old + self.step_size(visited) * weights * (target - old)

    def _equation_9(
        self, played: tuple[np.ndarray, np.ndarray], entries: np.ndarray, weights: np.ndarray, target: np.ndarray
    ) -> None:
        """θ(a) ← (1 − α) θ(a) + α φ(x) target."""
        self.counts[played] += 1
        alpha = self.step_size(self.counts[played])[:, None]
        self.theta[played[0], :, played[1]] *= 1 - alpha
        self.theta.ravel()[entries] += alpha * weights * target
