"""What each robot hears of the team's poses: late, noisy and with gaps."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from caql_ros.errors import InputError
from caql_ros.motion.unicycle import TICK

STALE = 0.3  # Seconds without news of a robot, after which its row is NaN, as on the shared pose topic.
HEADING_NOISE = 2.0  # Radians for each metre of noise: 1 cm goes with 1.1°.
LIMITS = {"noise": 0.5, "delay": 5.0, "loss": 1.0}


@dataclass(frozen=True)
class Link:
    """The way from a robot's pose to whoever reads it."""

    noise: float = 0.01
    """The standard deviation of x and of y, in metres."""
    delay: float = 0.1
    """Seconds, rounded up to whole ticks."""
    loss: float = 0.0
    """The chance that one reader misses one pose."""

    def __post_init__(self) -> None:
        for key, limit in LIMITS.items():
            if not 0 <= getattr(self, key) <= limit:
                raise InputError(f"the {key} is {getattr(self, key)}. Give a number from 0 to {limit:g}.")


DEFAULT_LINK = Link()


class Views:
    """Every robot's view of every robot, itself included. Noise and loss are drawn apart for each."""

    def __init__(self, link: Link, poses: np.ndarray, rng: np.random.Generator) -> None:
        self._link, self._rng = link, rng
        late = math.ceil(link.delay / TICK - 1e-9)
        self._under_way = deque([poses] * late, maxlen=late + 1)
        self._spread = link.noise * np.array([1, 1, HEADING_NOISE])
        self._views = np.full((len(poses), *poses.shape), np.nan)
        self._silence = np.zeros(self._views.shape[:2], int)  # Ticks since each reader heard of each robot.

    def hear(self, poses: np.ndarray, deaf: list[int]) -> np.ndarray:
        """Send one tick's `poses` (N, 3), and give the views (N, N, 3) by reader.

        A row of NaN is not sent, and the robots in `deaf` hear nothing. A reader keeps the last pose that it heard
        until that is stale.
        """
        self._under_way.append(poses)
        sent = self._under_way[0]
        heard = sent + self._spread * self._rng.standard_normal(self._views.shape)
        heard[..., 2] -= math.tau * np.rint(heard[..., 2] / math.tau)  # Back to within ±π.
        missed = np.isnan(heard[..., 0])
        if self._link.loss:
            missed |= self._rng.random(missed.shape) < self._link.loss
        if deaf:
            missed[deaf] = True
        self._silence = (self._silence + 1) * missed
        if missed.any():
            heard[missed] = self._views[missed]
            heard[self._silence > round(STALE / TICK)] = np.nan
        self._views = heard
        return heard.copy()  # A driver may write in its own.
