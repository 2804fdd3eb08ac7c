"""Where best-reply updating ends and how soon, in closed form."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from caql_ros.errors import InputError
from caql_ros.games.policy_chain import Psi, policy_chain

MAX_COMMUNICATING = 4_096  # The factors of I − W fill in among policies that can all reach each other.


class Absorption:
    """The closed classes of Algorithm 2's chain. Joint policies are flat indices into `shape`.

    Attributes
    ----------
    equilibria : (E,) the joint policies at which every agent plays a best reply.
    cycles : the other closed classes, each an array of joint policies.
    ends : for each joint policy, the number of its closed class (equilibria first), or −1 if it is transient.
    mean_times : for each joint policy, (I − W)⁻¹ 1: the mean number of updates before a closed class is entered.
    """

    def __init__(self, replies: np.ndarray, psi: Psi) -> None:
        self.shape = replies.shape[1:]
        self.chain = policy_chain(replies, psi)
        self.equilibria = np.flatnonzero(replies.all(axis=0))
        _, classes = connected_components(self.chain, connection="strong")
        source, target = self.chain.nonzero()
        transient = np.isin(classes, classes[source[classes[source] != classes[target]]])
        cycles = np.setdiff1d(classes[~transient], classes[self.equilibria])
        number = np.full(classes.max() + 1, -1)
        number[np.r_[classes[self.equilibria], cycles]] = np.arange(len(self.equilibria) + len(cycles))
        self.ends = number[classes]
        self._order = np.argsort(classes, kind="stable")
        members = np.split(self._order, np.bincount(classes).cumsum())
        self.cycles = [members[cycle] for cycle in cycles]

        largest = np.bincount(classes[transient], minlength=1).max()
        if largest > MAX_COMMUNICATING:
            raise InputError(
                f"{largest:,} of the game's {len(classes):,} joint policies can all reach each other, and the limit is "
                f"{MAX_COMMUNICATING:,}. Use fewer agents, states or actions."
            )
        # In the order of the classes I − W is block triangular. Rows of closed classes are left as the identity's.
        moving = (sparse.diags(transient.astype(float)) @ self.chain)[self._order][:, self._order]
        self._factors = splu((sparse.identity(len(classes)) - moving).tocsc(), "NATURAL", diag_pivot_thresh=0.0)
        self.mean_times = self._solve(transient.astype(float), "N")

    def probabilities(self, start: tuple[int, ...] | None = None) -> np.ndarray:
        """A row of (I − W)⁻¹ R: the chance of each equilibrium, then of each cycle. The default start is uniform."""
        first = np.full(self.shape, 1 / len(self.ends) if start is None else 0.0)
        if start is not None:
            first[start] = 1.0
        return self.shares(self._solve(first.ravel(), "T"))

    def shares(self, weights: np.ndarray) -> np.ndarray:
        """Sum weights on the joint policies over each closed class."""
        return np.bincount(self.ends + 1, weights)[1:]

    def _solve(self, right: np.ndarray, transpose: str) -> np.ndarray:
        solution = np.empty_like(right)
        solution[self._order] = self._factors.solve(right[self._order], transpose)
        return solution
