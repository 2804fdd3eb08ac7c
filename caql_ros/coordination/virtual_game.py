"""The virtual game: which joint moves are within ε of the best (section 5.1), as one robot sees it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np


def draw_from(allowed: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """An index drawn uniformly from the true entries of each row."""
    return (rng.random(allowed.shape) + allowed).argmax(-1)


@dataclass(frozen=True, eq=False)
class VirtualGame:
    """E stage games of G robots that have `moves` moves each."""

    joint: np.ndarray
    """(E, moves ** G): the value of each joint move. The first member's move changes slowest."""
    members: np.ndarray
    """(E, G): which robots play."""
    seat: int
    """This robot's column in `members`."""
    moves: int
    epsilon: float

    @cached_property
    def q(self) -> np.ndarray:
        """(E, A, B): the values by own move and the others' joint move."""
        count = len(self.joint)
        grid = self.joint.reshape(count, self.moves**self.seat, self.moves, -1)
        return grid.swapaxes(1, 2).reshape(count, self.moves, -1)

    @cached_property
    def optimal(self) -> np.ndarray:
        """(E, A, B): the ε-optimal set D (Definition 5)."""
        return self.q >= self.joint.max(1)[:, None, None] - self.epsilon

    @property
    def greedy(self) -> np.ndarray:
        """(E,): this robot's part of the first best joint move."""
        return self.joint.argmax(1) // self.moves ** (self.members.shape[1] - 1 - self.seat) % self.moves

    def split(self, plays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The members' moves (..., G) as this robot's move and the index of the others' joint move."""
        others = np.zeros(plays.shape[:-1], np.intp)
        for seat in range(plays.shape[-1]):
            if seat != self.seat:
                others = others * self.moves + plays[..., seat]
        return plays[..., self.seat], others

    def holds(self, moves: np.ndarray) -> np.ndarray:
        """(E,): whether the team's moves (E, N) are in D."""
        rows = np.arange(len(moves))
        own, others = self.split(moves[rows[:, None], self.members])
        return self.optimal[rows, own, others]

    def rows(self, which: np.ndarray) -> VirtualGame:
        """Some of the games."""
        return VirtualGame(self.joint[which], self.members[which], self.seat, self.moves, self.epsilon)
