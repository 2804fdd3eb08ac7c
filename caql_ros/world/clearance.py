"""The rule that keeps two robots apart."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.world.floor import TOUCH


def swept_gap(a_from: np.ndarray, a_to: np.ndarray, b_from: np.ndarray, b_to: np.ndarray) -> np.ndarray:
    """The least distance between two paths, whatever their timing. Ends are (..., 2), in the floor's frame.

    Exact for moves along the axes. Any other path counts as its bounding box, which errs on the safe side.
    """
    gap = np.maximum(
        np.minimum(a_from, a_to) - np.maximum(b_from, b_to), np.minimum(b_from, b_to) - np.maximum(a_from, a_to)
    )
    gap = np.maximum(gap, 0) ** 2
    return np.sqrt(gap[..., 0] + gap[..., 1])


def intrusion(
    a_from: np.ndarray, a_to: np.ndarray, b_from: np.ndarray, b_to: np.ndarray, apart: ArrayLike
) -> np.ndarray:
    """Metres by which two paths come nearer than `apart`; robots already nearer must only not come closer still."""
    offset = (a_from - b_from) ** 2
    return np.minimum(apart, np.sqrt(offset[..., 0] + offset[..., 1])) - swept_gap(a_from, a_to, b_from, b_to)


def conflict(
    a_from: np.ndarray, a_to: np.ndarray, b_from: np.ndarray, b_to: np.ndarray, apart: ArrayLike
) -> np.ndarray:
    """Whether two moves break the rule. `apart` is the sum of the two robots' clearances."""
    return intrusion(a_from, a_to, b_from, b_to, apart) > TOUCH
