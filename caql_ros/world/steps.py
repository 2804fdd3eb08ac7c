"""Experience: team steps as the robots see them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Steps(NamedTuple):
    """T steps of N robots, oldest first."""

    before: np.ndarray
    """(T, N, 2) positions."""
    moves: np.ndarray
    """(T, N) moves that were driven."""
    after: np.ndarray
    """(T, N, 2) positions, before any restart."""
    cut: np.ndarray
    """(T, N): whether the guard cut the move short."""
    plays: np.ndarray
    """(T, N) moves that the coordinators chose: the same as `moves`, unless the robot was exploring."""


def no_steps(robots: int) -> Steps:
    """Empty experience."""
    places, moves = np.empty((0, robots, 2)), np.empty((0, robots), np.int64)
    return Steps(places, moves, places, moves.astype(bool), moves)


def join(parts: Sequence[Steps]) -> Steps:
    """Several stretches of experience as one."""
    return Steps(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def pick(steps: Steps, which: slice | np.ndarray) -> Steps:
    """Some of the steps."""
    return Steps(*(array[which] for array in steps))
