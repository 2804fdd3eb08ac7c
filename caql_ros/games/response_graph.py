"""The best-response graph, weak acyclicity and L(Γ): Melo and Ribeiro, section 2.2.2.

Every function takes `replies`, the table (N, P₁, ..., P_N) of `best_replies`.
"""

from __future__ import annotations

import numpy as np


def edges(replies: np.ndarray) -> list[tuple[int, int, int]]:
    """Definition 1, as (agent, from, to): one agent changes to a best response. Vertices are flat indices."""
    vertices = np.arange(replies[0].size).reshape(replies.shape[1:])
    found = []
    for agent, best in enumerate(replies):
        for target in np.argwhere(best):
            line = vertices[(*target[:agent], slice(None), *target[agent + 1 :])]
            found += [(agent, int(source), int(line[target[agent]])) for source in np.delete(line, target[agent])]
    return found


def strict_equilibria(replies: np.ndarray) -> np.ndarray:
    """The vertices that no edge leaves, as booleans (P₁, ..., P_N)."""
    return np.all([best & (best.sum(axis=k, keepdims=True) == 1) for k, best in enumerate(replies)], axis=0)


def path_lengths(replies: np.ndarray, bias: np.ndarray | bool = False) -> np.ndarray:
    """L(a): the edges from each vertex to a strict equilibrium or to one in the bias set D; `inf` with no path."""
    frontier = strict_equilibria(replies) | (bias & replies.all(axis=0))
    lengths = np.full(frontier.shape, np.inf)
    length = 0
    while frontier.any():
        lengths[frontier] = length
        leads_there = np.zeros_like(frontier)
        for agent, best in enumerate(replies):
            leads_there |= (frontier & best).any(axis=agent, keepdims=True)
        frontier, length = leads_there & np.isinf(lengths), length + 1
    return lengths


def longest_path(replies: np.ndarray, bias: np.ndarray | bool = False) -> int | None:
    """L(Γ), or None if the game is not weakly acyclic. Theorem 1 asks of BAP that K ≤ m / (L(Γ) + 2)."""
    longest = path_lengths(replies, bias).max()
    return int(longest) if np.isfinite(longest) else None


def is_weakly_acyclic(replies: np.ndarray, bias: np.ndarray | bool = False) -> bool:
    """Definition 2, with respect to the bias set if one is given."""
    return longest_path(replies, bias) is not None
