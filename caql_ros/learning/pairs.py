"""Two-robot tables: the steps that two discs lose to each other, V_jk − V_j − V_k."""

from __future__ import annotations

import itertools

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from caql_ros.learning.lattice import Lattice
from caql_ros.world.clearance import swept_gap
from caql_ros.world.floor import UNIT

MISSING = 255
"""In a table: the two cannot stand so."""
_MOST = 250
# Robots stand up to half a square off their nodes, so a pass that only just fits often takes several tries. These are
# the gaps beyond the clearance, in squares, that cost nothing and one step; a smaller one costs `_SQUEEZE` more.
_EASY, _SURE, _SQUEEZE = 0.7, 0.2, 5
_CHUNK = 16_384

# A set of one robot's moves is 5 bits, and a set of joint moves is 25.
_FIRST, _SECOND = np.divmod(np.arange(25), 5)
_BITS = (1 << np.arange(25)).astype(np.uint32)
_SETS = np.arange(32)[:, None] >> np.arange(5) & 1
_PRODUCT = ((_SETS[:, None, _FIRST] & _SETS[:, _SECOND]) @ _BITS).astype(np.uint32)
_SHIFT = (UNIT[_SECOND] - UNIT[_FIRST]).astype(np.int32).T
_REVERSE = [1, 0, 3, 2, 4]


class PairGraph:
    """Every way in which two robots can stand within `reach` squares of each other, and the moves they may make.

    A state is the first robot's node and the second's offset from it, so a table grows in line with the floor. The
    graph holds for any goals.
    """

    def __init__(self, first: Lattice, second: Lattice, reach: int, pitch: float) -> None:
        self.first, self.second, self.side = first, second, 2 * reach + 1
        padded = np.pad(second.node_at.astype(np.int32), reach, constant_values=-1)
        windows = np.lib.stride_tricks.sliding_window_view(padded, (self.side, self.side))
        partner = windows[first.squares[:, 0], first.squares[:, 1]]
        unwalled = _PRODUCT[_as_bits(first.next >= 0)[:, None, None], np.r_[_as_bits(second.next >= 0), 0][partner]]
        masks = np.stack([unwalled] * 3)
        least = first.clearance + second.clearance + pitch * np.array([0, _SURE, _EASY])
        close = min(int(least[-1] / pitch) + 3, reach)
        for dx, dy in itertools.product(range(reach - close, reach + close + 1), repeat=2):
            nodes = np.flatnonzero(partner[:, dx, dy] >= 0)
            a, b = first.sweeps[nodes], second.sweeps[partner[nodes, dx, dy]]
            gaps = swept_gap(a[:, 4:, None], a[:, :, None], b[:, None, 4:], b[:, None]).reshape(-1, 25)
            masks[:, nodes, dx, dy] &= (gaps >= least[:, None, None]) @ _BITS
        masks[1:] |= masks[0] & _BITS[-1]  # Standing still takes no tries.
        self._allowed, self._sure, self._easy = masks.reshape(3, -1)
        self._partner = partner.ravel()
        self._tight = np.flatnonzero((self._easy != unwalled.ravel()) & (self._allowed > 0)).astype(np.int32)

    def delays(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The table, for robots whose moves have these regrets (nodes, 5): whole steps, or `MISSING`.

        Most states have no delay. Those that do are found by working back from conflicts, and only they are solved.
        """
        delayed = self._delayed(first == 0, second == 0)
        table = np.where(self._allowed > 0, np.uint8(0), np.uint8(MISSING))
        count = len(delayed)
        number = np.full(len(table), count, np.int32)
        number[delayed] = np.arange(count)
        regrets = [np.minimum(regret, 100).astype(np.uint8) for regret in (first, second)]
        rows = [self._edges(delayed[i : i + _CHUNK], regrets, number, count) for i in range(0, count, _CHUNK)]
        backward = sparse.vstack([*rows, sparse.csr_matrix((1, count + 1), dtype=np.uint8)], "csr").T.tocsr()
        backward.data = backward.data - (1 - 1e-6)
        table[delayed] = np.minimum(dijkstra(backward, indices=count)[:-1], _MOST).round()
        return table

    def _edges(self, states: np.ndarray, regrets: list[np.ndarray], number: np.ndarray, end: int) -> sparse.csr_matrix:
        """One more than the cost of each move from `states`, by the `number` of the state that it leads to."""
        target, inside = self._follow(states[:, None], np.arange(25))
        # Leaving the table is no way out: two robots that backed off would only meet again.
        usable = inside & (self._allowed[states, None] & _BITS > 0)
        cost = regrets[0][states // self.side**2][:, _FIRST] + regrets[1][self._partner[states]][:, _SECOND] + 1
        cost += self._easy[states, None] & _BITS == 0
        cost += np.uint8(_SQUEEZE) * (self._sure[states, None] & _BITS == 0)
        column = number[target * usable]
        ends = usable & (column == end)
        # Both waiting leads nowhere, so its place is free for the cheapest move that ends the delay.
        cost[:, -1], column[:, -1] = np.where(ends, cost, 255).min(1), end
        usable &= ~ends
        usable[:, -1] = ends.any(1)
        starts = np.r_[0, usable.sum(1).cumsum()]
        return sparse.csr_matrix((cost[usable], column[usable], starts), (len(states), end + 1))

    def _delayed(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The states from which every pair of shortest paths comes too close, given each robot's best moves."""
        onward = _as_bits(first), _as_bits(second)
        back = [
            _as_bits((lattice.next >= 0) & best[lattice.next, _REVERSE])
            for lattice, best in ((self.first, first), (self.second, second))
        ]

        def joint(moves: tuple[np.ndarray, ...] | list[np.ndarray], states: np.ndarray) -> np.ndarray:
            return _PRODUCT[moves[0][states // self.side**2], moves[1][self._partner[states]]]

        marked = np.zeros(len(self._allowed), bool)
        new = self._tight[joint(onward, self._tight) & self._easy[self._tight] == 0]
        while len(new):
            marked[new] = True
            row, move = np.nonzero(joint(back, new)[:, None] & _BITS)
            near, inside = self._follow(new[row], move)
            near = near[inside]
            near = np.unique(near[~marked[near] & (self._allowed[near] > 0)])
            row, move = np.nonzero((joint(onward, near) & self._easy[near])[:, None] & _BITS)
            target, inside = self._follow(near[row], move)
            new = near[np.bincount(row, ~(inside & marked[target * inside]), len(near)) == 0]
        return np.flatnonzero(marked).astype(np.int32)

    def _follow(self, states: np.ndarray, joint: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The state after each joint move, and whether it is still in the table."""
        node, offset = np.divmod(states, self.side**2)
        dx, dy = offset // self.side + _SHIFT[0, joint], offset % self.side + _SHIFT[1, joint]
        inside = (dx >= 0) & (dx < self.side) & (dy >= 0) & (dy < self.side)
        return (self.first.next[node, _FIRST[joint]] * self.side + dx) * self.side + dy, inside


def _as_bits(moves: np.ndarray) -> np.ndarray:
    return (moves @ (1 << np.arange(5))).astype(np.uint8)
