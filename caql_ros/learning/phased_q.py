"""Algorithm 1 of Altabaa, Yongacoglu and Yüksel: Q-learning in phases, each under a fixed baseline policy."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike


class PhasedQ:
    """B learners that share nothing: each sees its own cells, actions and costs. Settings are one a learner, or one.

    Attributes
    ----------
    policy : (B, Y) the baseline action π(y).
    q, visits : (U, B, Y) this phase's costs-to-go and counts. The action leads because a minimum over it is then fast.
    """

    def __init__(
        self,
        policy: np.ndarray,
        n_actions: ArrayLike,
        discount: ArrayLike,
        rho: ArrayLike,
        delta: ArrayLike,
        inertia: ArrayLike,
    ) -> None:
        self.policy = np.array(policy)
        self.n_actions, self.discount, self.rho, self.delta, self.inertia = (
            np.broadcast_to(setting, len(policy)).copy() for setting in (n_actions, discount, rho, delta, inertia)
        )
        self.offsets = np.arange(len(policy)) * policy.shape[1]  # of each learner's cells in the flattened tables
        self.start_phase()

    def start_phase(self) -> None:
        """Q = 0 and n = 0. An action that a learner does not have costs infinitely much."""
        own = np.arange(self.n_actions.max())[:, None] < self.n_actions
        self.q = np.repeat(np.where(own, 0.0, np.inf)[..., None], self.policy.shape[1], axis=-1)
        self.visits = np.zeros(self.q.shape)

    def experiments(self, steps: int, rng: np.random.Generator) -> np.ndarray:
        """(T, B): a uniform action with probability ρ, and else −1 for the baseline."""
        draws = rng.random((steps, len(self.policy)))
        return np.where(draws < self.rho, (draws * (self.n_actions / np.maximum(self.rho, 1e-12))).astype(int), -1)

    def act(self, cells: np.ndarray, experiments: np.ndarray) -> np.ndarray:
        """The actions (..., B) in these cells, given rows of `experiments`."""
        return np.where(experiments < 0, self.policy.take(cells + self.offsets), experiments)

    def learn(
        self, cells: np.ndarray, actions: np.ndarray, costs: np.ndarray, after: np.ndarray, goes_on: ArrayLike = True
    ) -> None:
        """Q(y, u) ← (1 − α) Q(y, u) + α (c + β min Q(y′, ·)), α = 1 / (1 + n), for steps (T, B) in order.

        Where `goes_on` is false the task ends, and nothing follows the cost.
        """
        q, visits, by_action = self.q.reshape(-1), self.visits.reshape(-1), self.q.reshape(len(self.q), -1)
        entries = actions * self.policy.size + cells + self.offsets
        discounts = np.broadcast_to(self.discount * goes_on, entries.shape)
        looks_ahead = self.discount.any()
        for entry, target, discount, following in zip(entries, costs, discounts, after + self.offsets, strict=True):
            if looks_ahead:
                target = target + discount * np.minimum.reduce(by_action.take(following, axis=1))
            visits[entry] = count = visits[entry] + 1.0
            old = q[entry]
            q[entry] = old + (target - old) / (count + 1.0)

    def best_actions(self) -> np.ndarray:
        """(U, B, Y): the δ-best of the actions tried. Nothing speaks against a baseline action that was not tried."""
        tried = self.visits > 0
        least = np.where(tried, self.q, np.inf).min(axis=0)
        baseline = np.arange(len(self.q))[:, None, None] == self.policy
        return np.where(tried, self.q <= least + self.delta[:, None], baseline)

    def end_phase(self, rng: np.random.Generator) -> None:
        """Keep a baseline that is δ-best in every cell, or by inertia. Else redraw each cell among its δ-best."""
        best = self.best_actions()
        satisfied = np.take_along_axis(best, self.policy[None], axis=0)[0].all(axis=1)
        keeps = satisfied | (rng.random(len(satisfied)) < self.inertia)
        redrawn = np.where(best, rng.random(best.shape), -1.0).argmax(axis=0)
        self.policy = np.where(keeps[:, None], self.policy, redrawn)
        self.start_phase()
