"""Solving a jam's puzzle: best-first search over the robots' joint positions, one robot's step at a time.

The estimate of what is left is the same decomposition as Q's, with exact terms for one robot and for two:

    V ≈ Σ V_k + Σ (V_jk − V_j − V_k)

No position is dropped, so the search finds a solution if there is one, unless it runs out of room first. It is written
as a generator that pauses after each slice of work, so that it never delays a tick.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from caql_ros.jams.puzzle import Puzzle

MOST_POSITIONS = 400_000
"""Joint positions kept, which take about 60 MB. That is all there are for 4 robots on 25 spots, or 7 on 9."""
_SLICE = 40_000  # Work between two pauses, in table entries: a few milliseconds.
_GREED = 2  # The estimate counts this many times, which finds a solution much sooner and a little longer.
_NEVER = 30_000  # The estimate where two robots cannot both reach their goals.


class Solution(NamedTuple):
    """What a search found."""

    steps: list[tuple[int, int]]
    """In order: which piece moves, and to which spot. If the search ran out of room, they lead as far as it got."""
    stuck: tuple[int, ...] = ()
    """The pieces that have no solution within the puzzle, if any, or for which the search got nowhere."""


def solve(puzzle: Puzzle) -> Generator[None, None, Solution]:
    """The solution, after some pauses."""
    spots, count = len(puzzle.points), len(puzzle.pieces)
    alone = _alone(puzzle)
    for piece, start in enumerate(puzzle.starts):
        if alone[piece, start] == _NEVER:
            return Solution([], (piece,))
    delays = np.zeros((count, count, spots, spots), np.int16)
    pair_graph, work = _pair_graph(puzzle), 0
    for j, k in itertools.combinations(range(count), 2):
        ends = (np.array(puzzle.goals[j])[:, None] * spots + puzzle.goals[k]).ravel()
        both = _capped(dijkstra(pair_graph, indices=ends, min_only=True)).reshape(spots, spots)
        if both[puzzle.starts[j], puzzle.starts[k]] == _NEVER:
            return Solution([], (j, k))
        delays[j, k] = np.where(both == _NEVER, _NEVER, both - alone[j, :, None] - alone[k])
        delays[k, j] = delays[j, k].T
        if (work := work + spots * spots) > _SLICE / 4:
            work = 0
            yield
    return (yield from _Search(puzzle, alone, delays).run())


def _alone(puzzle: Puzzle) -> np.ndarray:
    """(pieces, spots): V of each robot alone."""
    backwards = sparse.csr_matrix((puzzle.lengths, (puzzle.heads, puzzle.tails)), (len(puzzle.points),) * 2)
    return np.array([_capped(dijkstra(backwards, indices=goals, min_only=True)) for goals in puzzle.goals])


def _capped(distances: np.ndarray) -> np.ndarray:
    return np.minimum(distances, _NEVER).astype(np.int32)


def _pair_graph(puzzle: Puzzle) -> sparse.csr_matrix:
    """Every step of either of two robots that the other is not in the way of, backwards."""
    spots = len(puzzle.points)
    step, other = np.nonzero(~puzzle.blocks)
    tails, heads = puzzle.tails[step], puzzle.heads[step]
    after, before = (
        np.r_[heads * spots + other, other * spots + heads],
        np.r_[tails * spots + other, other * spots + tails],
    )
    return sparse.csr_matrix((np.tile(puzzle.lengths[step], 2).astype(float), (after, before)), (spots**2,) * 2)


class _Search:
    """Expands the most promising positions a batch at a time, so that NumPy does the work."""

    def __init__(self, puzzle: Puzzle, alone: np.ndarray, delays: np.ndarray) -> None:
        self._puzzle, self._alone, self._delays = puzzle, alone, delays
        spots, count = len(puzzle.points), len(puzzle.pieces)
        first = np.searchsorted(puzzle.tails, np.arange(spots + 1))
        widest = np.arange(max(np.diff(first).max(), 1))
        self._leaving = np.where(widest < np.diff(first)[:, None], first[:-1, None] + widest, -1)
        # A position's key is the sum of one random number for each robot's spot. The seed is part of the protocol.
        self._keys = np.random.RandomState(0).randint(0, 2**58, (count, spots), np.int64)
        self._work = count * count * len(widest)
        room = MOST_POSITIONS + _SLICE
        self._positions = np.empty((room, count), np.int16)
        self._parent, self._gone, self._left = np.empty((3, room), np.int32)
        self._stored = 0
        self._seen: set[int] = set()
        self._open: list[int] = []  # Each entry is a priority and a position's number in one integer, for speed.

    def run(self) -> Generator[None, None, Solution]:
        start, pieces = np.array([self._puzzle.starts]), np.arange(len(self._puzzle.pieces))
        left = self._alone[pieces, start].sum() + self._delays[pieces[:, None], pieces, start.T, start].sum() // 2
        self._store(start, np.array([-1]), np.array([0]), np.array([left]))
        work, best = 0, 0
        while self._open and self._stored < MOST_POSITIONS and self._left[best]:
            # A small batch follows the estimate closely. It grows with the search, as the estimate proves poor.
            size = min(4 + self._stored // 200, max(_SLICE // self._work, 1), len(self._open))
            before = self._stored
            self._expand(np.array([heapq.heappop(self._open) % 2**20 for _ in range(size)]))
            if self._stored > before and self._left[before : self._stored].min() < self._left[best]:
                best = before + int(self._left[before : self._stored].argmin())
            if (work := work + size * self._work + _SLICE // 40) > _SLICE:
                work = 0
                yield
        if self._left[best] and not (self._open and best):
            return Solution([], tuple(pieces.tolist()))
        return Solution(self._steps_to(best))

    def _expand(self, batch: np.ndarray) -> None:
        puzzle, positions = self._puzzle, self._positions[batch]
        row, piece, way = np.nonzero(self._leaving[positions] >= 0)
        step = self._leaving[positions[row, piece], way]
        free = puzzle.blocks[step[:, None], positions[row]].sum(1) == 1  # A robot is in the way of its own step.
        row, piece, step = row[free], piece[free], step[free]
        moved, tails, heads = positions[row], puzzle.tails[step], puzzle.heads[step]
        others = np.arange(positions.shape[1])
        before, after = (self._delays[piece[:, None], others, at[:, None], moved].sum(1) for at in (tails, heads))
        left = self._left[batch[row]] + self._alone[piece, heads] - self._alone[piece, tails] + after - before
        moved[np.arange(len(row)), piece] = heads
        kept = (after < _NEVER) & (self._alone[piece, heads] < _NEVER)
        self._store(moved[kept], batch[row][kept], (self._gone[batch[row]] + puzzle.lengths[step])[kept], left[kept])

    def _store(self, positions: np.ndarray, parents: np.ndarray, gone: np.ndarray, left: np.ndarray) -> None:
        keys = self._keys[np.arange(positions.shape[1]), positions].sum(1).tolist()
        new = []
        for k in np.argsort(gone, kind="stable").tolist():
            if keys[k] not in self._seen:
                self._seen.add(keys[k])
                new.append(k)
        numbers = np.arange(self._stored, self._stored + len(new))
        self._positions[numbers], self._parent[numbers] = positions[new], parents[new]
        self._gone[numbers], self._left[numbers] = gone[new], left[new]
        self._stored += len(new)
        for entry in ((gone[new] + _GREED * left[new].astype(np.int64)) * 2**20 + numbers).tolist():
            heapq.heappush(self._open, entry)

    def _steps_to(self, number: int) -> list[tuple[int, int]]:
        steps = []
        while (parent := self._parent[number]) >= 0:
            piece = int((self._positions[number] != self._positions[parent]).argmax())
            steps.append((piece, int(self._positions[number, piece])))
            number = parent
        return steps[::-1]
