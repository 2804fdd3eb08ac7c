"""Two-robot tables: the steps that two discs lose to each other, V_jk − V_j − V_k."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from caql_ros.learning.lattice import Lattice
from caql_ros.world.clearance import swept_gap
from caql_ros.world.floor import UNIT

MISSING = 255
"""In a table: the two cannot stand so."""
SLACK = 0.02
"""Metres kept beyond the clearance, for tracking error."""
_MOST = 250
_FIRST, _SECOND = np.divmod(np.arange(25), 5)
_BITS = (1 << np.arange(25)).astype(np.uint32)
_SHIFT = (UNIT[_SECOND] - UNIT[_FIRST]).astype(np.intp)
# For two sets of moves, each as 5 bits, their joint moves as 25 bits.
_SETS = np.arange(32)[:, None] >> np.arange(5) & 1
_PRODUCT = ((_SETS[:, None, _FIRST] & _SETS[:, _SECOND]) @ _BITS).astype(np.uint32)


class PairGraph:
    """Every way in which two robots can stand within `reach` squares of each other, and the moves they may make.

    A state is the first robot's node and the second's offset from it, so a table grows in line with the floor. The
    graph holds for any goals.
    """

    def __init__(self, first: Lattice, second: Lattice, reach: int, pitch: float) -> None:
        self.first, self.second, self.reach, self.side = first, second, reach, 2 * reach + 1
        padded = np.pad(second.node_at.astype(np.int32), reach, constant_values=-1)
        windows = np.lib.stride_tricks.sliding_window_view(padded, (self.side, self.side))
        partner = windows[first.squares[:, 0], first.squares[:, 1]]
        open_second = np.r_[_as_bits(second.next >= 0), 0]
        allowed = _PRODUCT[_as_bits(first.next >= 0)[:, None, None], open_second[partner]]
        apart = first.clearance + second.clearance + SLACK
        close = min(int(apart / pitch) + 3, reach)
        tight = np.zeros(partner.shape, bool)
        for dx in range(reach - close, reach + close + 1):
            for dy in range(reach - close, reach + close + 1):
                nodes = np.flatnonzero(partner[:, dx, dy] >= 0)
                clashes = self._clashes(nodes, partner[nodes, dx, dy], apart)
                allowed[nodes, dx, dy] &= ~clashes
                tight[nodes, dx, dy] = clashes > 0
        self._partner, self._allowed = partner.ravel(), allowed.ravel()
        self._tight = np.flatnonzero(tight.ravel() & (self._allowed > 0))

    def delays(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The table, for robots whose moves have these regrets (nodes, 5): whole steps, or `MISSING`.

        Most states have no delay. Those that do are found by working back from conflicts, and only they are solved.
        """
        delayed = self._delayed(_as_bits(first == 0), _as_bits(second == 0))
        table = np.where(self._allowed > 0, np.uint8(0), np.uint8(MISSING))
        number = np.full(len(table), len(delayed), np.int32)
        number[delayed] = np.arange(len(delayed))
        row, joint = np.nonzero(self._allowed[delayed, None] & _BITS)
        target, inside = self._follow(delayed[row], joint)
        # Leaving the table is no way out: two robots that backed off would only meet again.
        row, joint, target = row[inside], joint[inside], target[inside]
        state = delayed[row]
        cost = first[state // self.side**2, _FIRST[joint]] + second[self._partner[state], _SECOND[joint]]
        free = number[target] == len(delayed)
        exits = np.full(len(delayed), 1e6)
        np.minimum.at(exits, row[free], cost[free])
        ends = (
            np.r_[number[target[~free]], np.full(len(delayed), len(delayed))],
            np.r_[row[~free], np.arange(len(delayed))],
        )
        graph = sparse.csr_matrix((np.r_[cost[~free], exits] + 1e-6, ends), (len(delayed) + 1,) * 2)
        table[delayed] = np.minimum(dijkstra(graph, indices=len(delayed))[:-1], _MOST).round()
        return table

    def _clashes(self, nodes: np.ndarray, partners: np.ndarray, apart: float) -> np.ndarray:
        """The joint moves, as bits, in which the two come too near."""
        a, b = (
            lattice.places.astype(np.float32)[np.where(lattice.next[at] < 0, at[:, None], lattice.next[at])]
            for lattice, at in ((self.first, nodes), (self.second, partners))
        )
        gap = swept_gap(a[:, 4:, None], a[:, :, None], b[:, None, 4:], b[:, None])
        return (gap.reshape(-1, 25) < apart) @ _BITS

    def _delayed(self, best_first: np.ndarray, best_second: np.ndarray) -> np.ndarray:
        """The states from which every pair of shortest paths runs into a conflict."""
        marked = np.zeros(len(self._allowed), bool)

        def best(states: np.ndarray) -> np.ndarray:
            both = _PRODUCT[best_first[states // self.side**2], best_second[self._partner[states]]]
            return both & self._allowed[states]

        new = self._tight[best(self._tight) == 0]
        while len(new):
            marked[new] = True
            # Moves can be undone, so a state's neighbours are also the states that lead to it.
            row, joint = np.nonzero(self._allowed[new, None] & _BITS)
            near, inside = self._follow(new[row], joint)
            near = near[inside]
            near = np.unique(near[~marked[near]])
            row, joint = np.nonzero(best(near)[:, None] & _BITS)
            target, inside = self._follow(near[row], joint)
            escapes = np.bincount(row, ~(inside & marked[target * inside]), len(near))
            new = near[(escapes == 0) & (self._allowed[near] > 0)]
        return np.flatnonzero(marked)

    def _follow(self, states: np.ndarray, joint: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The state after each joint move, and whether it is still in the table."""
        node, offset = np.divmod(states, self.side**2)
        dx, dy = offset // self.side + _SHIFT[joint, 0], offset % self.side + _SHIFT[joint, 1]
        inside = (dx >= 0) & (dx < self.side) & (dy >= 0) & (dy < self.side)
        return (self.first.next[node, _FIRST[joint]] * self.side + dx) * self.side + dy, inside


def _as_bits(moves: np.ndarray) -> np.ndarray:
    return (moves @ (1 << np.arange(5))).astype(np.uint8)
