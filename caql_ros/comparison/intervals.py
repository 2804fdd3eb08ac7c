"""How sure a mean over seeds is."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

CONFIDENCE = 0.95


class Interval(NamedTuple):
    """A mean, and the ends of its confidence interval. One sample has no interval."""

    mean: float
    low: float | None
    high: float | None

    def text(self, digits: int) -> str:
        """As "mean ± half the interval"."""
        return f"{self.mean:.{digits}f}" + ("" if self.high is None else f" ± {self.high - self.mean:.{digits}f}")


def interval(samples: ArrayLike) -> Interval:
    """By Student's t, for independent samples."""
    values = np.asarray(samples, float)
    mean, count = float(values.mean()), len(values)
    if count < 2:
        return Interval(mean, None, None)
    half = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / math.sqrt(count))
    return Interval(mean, mean - half, mean + half)
