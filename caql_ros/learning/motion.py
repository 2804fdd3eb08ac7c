"""How a kind of robot moves, learned from observed poses alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from caql_ros.world.floor import UNIT, WAIT
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps

PRIOR_WEIGHT = 30
"""The pooled moves count as this many of a cell's own."""
_ENOUGH = 30  # moves in one direction before they are no longer pooled with the other directions'
_FRAMES = np.stack([UNIT[:4], UNIT[:4, ::-1] * [-1, 1]], 1)  # each move's forward and left


class Moves(NamedTuple):
    """One-robot transitions in the floor's frame, oldest first."""

    before: np.ndarray
    move: np.ndarray
    after: np.ndarray


def kinds(scenario: Scenario) -> list[list[int]]:
    """The robots that share what they learn about moving: those of one model, margin and step range."""
    found: dict[object, list[int]] = {}
    for index, robot in enumerate(scenario.robots):
        found.setdefault((robot.model, robot.margin, robot.step), []).append(index)
    return list(found.values())


def driven_moves(scenario: Scenario, steps: Steps, robots: list[int]) -> Moves:
    """These robots' transitions. A move that was cut short says nothing about moving, nor does waiting."""
    before, after, move = steps.before[:, robots], steps.after[:, robots], steps.moves[:, robots]
    whole = ~steps.cut[:, robots] & (move != WAIT) & np.isfinite(after - before).all(-1)
    return Moves(scenario.floor.to_floor(before[whole]), move[whole], scenario.floor.to_floor(after[whole]))


@dataclass(frozen=True, eq=False)
class Motion:
    """Each move's displacement on open floor, pooled over all cells."""

    sorted_shifts: list[np.ndarray]
    """For each of the four moves, (M, 2) displacements in the floor's frame, shortest first."""

    @classmethod
    def fit(cls, scenario: Scenario, robot: int, seen: Moves, window: int, guess: float) -> Motion:
        """Learn from the last `window` moves in each direction. Before any move, assume a length near `guess`."""
        shifts = np.einsum("mij,mj->mi", _FRAMES[seen.move], seen.after - seen.before)
        moved = shifts[:, 0] > 1e-3
        if not moved.any():
            return cls([np.linspace(0.75, 1.25, 16)[:, None] * guess * unit for unit in UNIT[:4]])
        # Choosing by the room at the start, and not by where the move ended, keeps the lengths unbiased.
        longest = min(np.quantile(shifts[moved, 0], 0.995), 2.0)
        room = scenario.floor.aligned.reach(seen.before, seen.move, scenario.robots[robot].clearance, longest)
        usable = room >= longest if (moved & (room >= longest)).any() else moved
        found = []
        for move, frame in enumerate(_FRAMES):
            own = shifts[usable & (seen.move == move)]
            recent = (own if len(own) >= _ENOUGH else shifts[usable])[-window:]
            found.append(recent[recent[:, 0].argsort()] @ frame)
        return cls(found)

    def quantiles(self, levels: np.ndarray) -> np.ndarray:
        """(4, S, 2): each move's displacement at these quantiles of its length, with the mean drift."""
        found = []
        for shifts, (forward, left) in zip(self.sorted_shifts, _FRAMES, strict=True):
            lengths = np.maximum(shifts @ forward, 1e-3)
            slope = (shifts @ left).mean() / lengths.mean()
            found.append(np.quantile(lengths, levels)[:, None] * (forward + slope * left))
        return np.array(found)

    def spread(self, count: int) -> np.ndarray:
        """(4, count, 2): equally likely displacements of each move."""
        return self.quantiles((np.arange(count) + 0.5) / count)


def shorten(shift: np.ndarray, length: np.ndarray, room: np.ndarray) -> np.ndarray:
    """A displacement (..., 2) of this forward length, ended where its room does."""
    return shift * np.minimum(room / length, 1)[..., None]


def transition_rows(pooled: sparse.spmatrix, own: sparse.spmatrix) -> sparse.csr_matrix:
    """Probabilities, from what the pooled motion predicts and the counts that each cell saw itself."""
    return normalized(PRIOR_WEIGHT * normalized(pooled) + own)


def normalized(counts: sparse.spmatrix) -> sparse.csr_matrix:
    """Each row divided by its sum."""
    return sparse.csr_matrix(sparse.diags(1 / np.maximum(np.ravel(counts.sum(1)), 1e-300)) @ counts)
