"""Two-robot tables: the steps that two discs lose to each other, V_jk − V_j − V_k."""

from __future__ import annotations

import itertools

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from caql_ros.learning.step_tables.lattice import Lattice
from caql_ros.world.clearance import swept_gap
from caql_ros.world.floor import UNIT

MISSING = 255
"""In a table: the two cannot stand so."""
_MOST = 250  # Steps of delay. An entry is one byte, and must stay below `MISSING`.
# Robots stand up to half a square off their nodes, so a pass that only just fits often takes several tries. These are
# the gaps beyond the clearance, in squares, that cost nothing and one step; a smaller one costs `_SQUEEZE` more.
_EASY, _SURE, _SQUEEZE = 0.7, 0.2, 5
_NO_WAY = 255  # As a move's cost: the largest byte, so that any real move is cheaper.
_CHUNK = 8_192  # States whose 25 moves are listed at a time, which bounds the memory.

# A table has millions of states, so a state's set of moves is packed into one integer. Bit a stands for the move a
# (N, S, E, W, wait), and bit 5 a + b for the joint move in which the first robot makes a and the second b:
#
#     first   wait          W           E           S           N
#     second  . W E S N   . W E S N   . W E S N   . W E S N   . W E S N
#     bit     24                                                      0
#
# `_PRODUCT[A, B]` is the set of all joint moves from the sets A and B. `_SHIFT` is what each adds to the offset.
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
        self._stands = masks[0].ravel() > 0
        self._tight = np.flatnonzero((masks[2] != unwalled).ravel() & self._stands).astype(np.int32)
        landing = np.indices((self.side, self.side))[..., None] + _SHIFT[:, None, None]
        self._inside = (((landing >= 0) & (landing < self.side)).all(0) @ _BITS).ravel()
        """By offset: the joint moves that stay in the table."""
        self._allowed, self._sure, self._easy = masks.reshape(3, -1)
        self._partner = partner.ravel()
        onward = first.next[:, _FIRST] - np.arange(first.size)[:, None]
        self._jump = ((onward * self.side + _SHIFT[0]) * self.side + _SHIFT[1]).astype(np.int32)
        """(nodes, 25): what each joint move adds to a state's number."""

    def delays(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The table, for robots whose moves have these regrets (nodes, 5): whole steps, or `MISSING`.

        Most states have no delay. Those that do are found by working back from conflicts, and only they are solved.
        """
        delayed = self._delayed(first == 0, second == 0)
        table = ~self._stands * np.uint8(MISSING)
        count = len(delayed)
        number = np.full(len(table), count, np.int32)
        number[delayed] = np.arange(count)
        regrets = [np.minimum(regret, 100).astype(np.uint8) for regret in (first[:, _FIRST] + 1, second[:, _SECOND])]
        rows = [self._edges(delayed[i : i + _CHUNK], regrets, number, count) for i in range(0, count, _CHUNK)]
        backward = sparse.vstack([*rows, sparse.csr_matrix((1, count + 1), dtype=np.uint8)], "csr").T.tocsr()
        backward.data = backward.data - (1 - 1e-6)
        table[delayed] = np.minimum(dijkstra(backward, indices=count)[:-1], _MOST).round()
        return table

    def _edges(self, states: np.ndarray, regrets: list[np.ndarray], number: np.ndarray, end: int) -> sparse.csr_matrix:
        """One more than the cost of each move from `states`, by the `number` of the state that it leads to."""
        node, offset = np.divmod(states, self.side**2)
        allowed = self._allowed[states]
        # Leaving the table is no way out: two robots that backed off would only meet again.
        usable = _as_flags(allowed & self._inside[offset])
        cost = regrets[0].take(node, 0) + regrets[1].take(self._partner[states], 0)
        tight = np.flatnonzero(allowed != self._easy[states])
        for free, penalty in ((self._easy, 1), (self._sure, _SQUEEZE)):
            cost[tight] += _as_flags(~free[states[tight]]) * np.uint8(penalty)
        column = number.take(states[:, None] + self._jump.take(node, 0), mode="clip")
        # Both waiting leads nowhere, so its place is free for the cheapest move that ends the delay.
        way_out = (cost | ~(usable & (column == end)) * np.uint8(_NO_WAY)).min(1)
        usable &= cost < way_out[:, None]
        cost[:, -1], column[:, -1], usable[:, -1] = way_out, end, way_out < _NO_WAY
        edges = np.flatnonzero(usable)
        starts = edges.searchsorted(25 * np.arange(len(states) + 1))
        return sparse.csr_matrix((cost.take(edges), column.take(edges), starts), (len(states), end + 1))

    def _delayed(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The states from which every pair of shortest paths comes too close, given each robot's best moves."""
        onward = _as_bits(first), _as_bits(second)
        back = [
            _as_bits((lattice.next >= 0) & best[lattice.next, _REVERSE])
            for lattice, best in ((self.first, first), (self.second, second))
        ]

        def joint(moves: tuple[np.ndarray, ...] | list[np.ndarray], states: np.ndarray) -> np.ndarray:
            return _PRODUCT[moves[0][states // self.side**2], moves[1][self._partner[states]]]

        marked, slot = np.zeros(len(self._stands), bool), np.empty(len(self._stands), np.int32)
        new = self._tight[joint(onward, self._tight) & self._easy[self._tight] == 0]
        while len(new):
            marked[new] = True
            near = self._follow(new, joint(back, new))[1]
            near = near[self._stands[near] & ~marked[near]]
            slot[near] = order = np.arange(len(near))
            near = near[slot[near] == order]  # Each state once, with no sorting.
            moves = joint(onward, near) & self._easy[near]
            escapes = moves & ~self._inside[near % self.side**2] > 0
            row, target = self._follow(near, moves)
            escapes[row[~marked[target]]] = True
            new = near[~escapes]
        return np.flatnonzero(marked).astype(np.int32)

    def _follow(self, states: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each joint move of each state's set that stays in the table: the state's index, and where it leads."""
        node, offset = np.divmod(states, self.side**2)
        taken = np.flatnonzero(_as_flags(moves & self._inside[offset]))
        return taken // 25, (states[:, None] + self._jump.take(node, 0)).take(taken)


def _as_flags(sets: np.ndarray) -> np.ndarray:
    """(M, 25), from sets of joint moves."""
    octets = sets.astype("<u4", copy=False).view(np.uint8).reshape(-1, 4)
    return np.unpackbits(octets, axis=1, count=25, bitorder="little").view(bool)


def _as_bits(moves: np.ndarray) -> np.ndarray:
    return (moves @ (1 << np.arange(5))).astype(np.uint8)
