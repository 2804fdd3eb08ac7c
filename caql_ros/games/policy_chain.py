"""Algorithm 2 of Altabaa, Yongacoglu and Yüksel: best-reply updating as a Markov chain on joint policies."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from caql_ros.errors import InputError

MAX_TRANSITIONS = 2_000_000

Psi = Callable[[int, np.ndarray, np.ndarray], np.ndarray]
"""ψ(agent, its current policies (n,), its best-reply sets (n, P) as booleans) -> probabilities (n, P)."""


def inertial(inertia: Sequence[float]) -> Psi:
    """The usual ψ: agent i keeps its policy with probability λᵢ, and else draws a best reply uniformly."""

    def psi(agent: int, current: np.ndarray, best: np.ndarray) -> np.ndarray:
        chances = best * ((1 - inertia[agent]) / best.sum(axis=1, keepdims=True))
        chances[np.arange(len(current)), current] += inertia[agent]
        return chances

    return psi


def policy_chain(replies: np.ndarray, psi: Psi) -> sparse.csr_matrix:
    """P(π, π′) = Πᵢ Kᵢ over flat indices of joint policies, from the table of `best_replies`."""
    kernels = [_kernel(replies[agent], agent, psi) for agent in range(len(replies))]
    count = np.prod([np.diff(kernel.indptr) for kernel in kernels], axis=0, dtype=float).sum()
    size = replies[0].size
    if count > MAX_TRANSITIONS:
        raise InputError(
            f"the chain on {size:,} joint policies has {count:,.0f} transitions, and the limit is "
            f"{MAX_TRANSITIONS:,}. Use fewer agents or fewer tied payoffs."
        )
    source, target, chance = np.arange(size), np.zeros(size, dtype=int), np.ones(size)
    for kernel in kernels:
        own = kernel[source].tocoo()
        source, target, chance = (
            source[own.row],
            target[own.row] * kernel.shape[1] + own.col,
            chance[own.row] * own.data,
        )
    return sparse.csr_matrix((chance, (source, target)), shape=(size, size))


def _kernel(best: np.ndarray, agent: int, psi: Psi) -> sparse.csr_matrix:
    """Kᵢ, (joint policies, own policies): stay on a best reply, else follow ψ."""
    where = list(np.unravel_index(np.arange(best.size), best.shape))
    current = where.pop(agent)
    sets = np.broadcast_to(np.moveaxis(best, agent, -1)[tuple(where)], (best.size, best.shape[agent]))
    stays, moves = np.flatnonzero(best), np.flatnonzero(~best)
    chances = np.asarray(psi(agent, current[moves], sets[moves]))
    if chances.shape != (len(moves), sets.shape[1]) or (chances < 0).any() or not np.allclose(chances.sum(axis=1), 1):
        raise InputError(f"ψ must give agent {agent} one row of {sets.shape[1]} probabilities that sum to 1 a policy.")
    row, column = chances.nonzero()
    entries = np.r_[np.ones(len(stays)), chances[row, column]]
    return sparse.csr_matrix((entries, (np.r_[stays, moves[row]], np.r_[current[stays], column])), shape=sets.shape)
