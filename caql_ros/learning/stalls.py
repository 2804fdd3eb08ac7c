"""Noticing from the poses alone that robots are getting nowhere, and making them try something else."""

from __future__ import annotations

import os

import numpy as np

from caql_ros.learning.lookahead import Outlook
from caql_ros.world.floor import WAIT

_PATIENCE = int(os.environ.get("PAT", 4))
_TRAIL = int(os.environ.get("TRAIL", 12))
_SPOT = 0.1
_GAIN = float(os.environ.get("GAIN", 0.5))


class Stalls:
    """Remembers each episode's last steps. It draws nothing, so robots that saw the same poses agree on it."""

    def __init__(self) -> None:
        self._trail: np.ndarray = np.empty((0, 0, 0, 2))
        self._best: np.ndarray = np.empty((0, 0))
        self._idle: np.ndarray = np.empty((0, 0), int)

    def restlessness(self, outlook: Outlook, longest: float) -> np.ndarray:
        """Take in a step. Returns (E, N, 5): a cost, for robots that have stalled, of ending where they have been."""
        here = outlook.landing[:, :, WAIT]
        left = outlook.remaining + outlook.delay[..., WAIT, WAIT].sum(2)
        self._follow(here, longest)
        progress = (left < self._best - 0.5) | (left < 0.5)
        self._best = np.where(progress, left, self._best + 0.02 * (left > self._best))
        self._idle = np.where(progress, 0, self._idle + 1)
        self._trail = np.concatenate([here[:, :, None], self._trail[:, :, :-1]], 2)
        cost = np.zeros(outlook.regret.shape)
        e, k = np.where(self._idle > _PATIENCE)
        if len(e):
            offset = np.abs(outlook.landing[e, k, :, None] - self._trail[e, k, None]).max(-1)
            cost[e, k] = _GAIN * (offset < _SPOT).sum(-1)
        return cost

    def _follow(self, here: np.ndarray, longest: float) -> None:
        """Match each episode to the one that it continues. One that continues none starts afresh."""
        last = self._trail[:, :, :1].reshape(len(self._trail), -1 if len(self._trail) else 0)
        flat, limit = here.reshape(len(here), -1), 1.5 * longest
        if not len(last):
            self._trail = np.full((*here.shape[:2], _TRAIL, 2), np.inf)
            self._best, self._idle = np.full(here.shape[:2], np.inf), np.zeros(here.shape[:2], int)
            return
        if len(last) != len(flat):
            from scipy.spatial import KDTree

            row = KDTree(last).query(flat)[1]
            last, self._trail, self._best, self._idle = last[row], self._trail[row], self._best[row], self._idle[row]
        fresh = np.abs(flat - last).max(1) > limit
        self._trail[fresh], self._best[fresh] = np.inf, np.inf

    def retarget(self, robots: np.ndarray) -> None:
        """These robots (N,) have new goals, so their progress counts from here."""
        if len(self._trail):
            self._best[:, robots] = np.inf
