"""Noticing from the poses alone that robots are getting nowhere, and making them try something else."""

from __future__ import annotations

import numpy as np

from caql_ros.learning.lookahead import Outlook
from caql_ros.world.floor import WAIT

_TRAIL = 40  # steps remembered
_NOWHERE = 1e9
_SPOT = 1.5  # squares within which a place counts as visited
_SAME = 0.2  # the same for a robot alone; smaller, since hitting a narrow door takes honest retries
_NEAR = 7.5  # squares within which two robots may be holding each other up
_BERTH = 4.5  # squares that a resting robot gives a stalled one
_REVISIT = 1.5  # steps that a pair's repeat of one earlier arrangement costs
_PATIENCE = 6  # steps without progress before a resting robot is asked to move


class Stalls:
    """Makes an arrangement dearer each time a stalled robot comes back to it, as real-time heuristic search does.

    It draws nothing, so robots that saw the same poses agree on it. `pitch` is the width of a lattice square.
    """

    def __init__(self, pitch: float) -> None:
        self._pitch = pitch
        self._trail: np.ndarray = np.empty((0, 0, 0, 2))
        self._best: np.ndarray = np.empty((0, 0))
        self._idle: np.ndarray = np.empty((0, 0), int)

    def add_costs(self, outlook: Outlook, longest: float, own: np.ndarray, pair: np.ndarray | None) -> None:
        """Take in a step, and raise the costs `own` (E, N, 5) and `pair` (E, N, N, 5, 5) where robots have stalled.

        With no `pair`, each robot is taken to be alone.
        """
        here, resting = outlook.landing[:, :, WAIT], outlook.remaining == 0
        left = outlook.remaining + (0 if pair is None else pair[..., WAIT, WAIT].sum(2))
        self._follow(here, longest)
        record = (left < self._best - 0.5) | resting
        self._best = np.where(resting, np.inf, np.where(record, left, self._best))
        self._idle = np.where(record, np.maximum(np.minimum(self._idle, 20) - 3, 0), self._idle + 1)
        self._trail = np.concatenate([here[:, :, None], self._trail[:, :, :-1]], 2)
        stalled = (self._idle > 1) & ~resting
        rows = np.flatnonzero(stalled.any(1))
        if not len(rows):
            return
        trail, stalled = (self._trail[rows] / self._pitch).astype(np.float32), stalled[rows]
        landing = (outlook.landing[rows] / self._pitch).astype(np.float32)
        seen = np.maximum(1 - _chebyshev(landing[:, :, :, None], trail[:, :, None]) / _SPOT, 0)  # (rows, N, 5, trail)
        e, k = np.nonzero(stalled)
        near = (_chebyshev(trail[e, k, None], trail[e]) < _NEAR) & (pair is not None)  # (stalled, N, trail)
        near[np.arange(len(e)), k] = False
        alone = np.asarray(~near.any(1))
        same = np.maximum(1 - _chebyshev(landing[e, k, :, None], trail[e, k, None]) / _SAME, 0)
        own[rows[e], k] += (same * alone[:, None]).sum(2) * alone[:, :1]
        if pair is not None:
            meeting = np.zeros(stalled.shape + stalled.shape[1:], bool)
            meeting[e, k] = near[..., 0]
            r, i, j = np.nonzero(meeting | meeting.swapaxes(1, 2))
            pair[rows[r], i, j] += _REVISIT * seen[r, i] @ seen[r, j].swapaxes(1, 2)
            wish = landing[e, k, outlook.regret[rows[e], k].argmin(1)]
            in_the_way = np.maximum(_BERTH - np.linalg.norm(landing[e] - wish[:, None, None], axis=-1), 0)
            push = np.clip(0.3 * (self._idle[rows[e], k] - _PATIENCE), 0, 3)[:, None] * resting[rows[e]]
            np.add.at(own, rows[e], push[..., None] * in_the_way)

    def _follow(self, here: np.ndarray, longest: float) -> None:
        """Match each episode to the one that it continues; one that continues none starts afresh.

        The caller may leave finished episodes out, as long as it keeps the order of the rest.
        """
        if len(here) > len(self._trail):
            self._trail = np.full((*here.shape[:2], _TRAIL, 2), _NOWHERE)
            self._best, self._idle = np.full(here.shape[:2], np.inf), np.zeros(here.shape[:2], int)
            return
        last, row = self._trail[:, :, 0], np.arange(len(here))
        fresh = np.abs(here - last[row]).max((1, 2)) > 1.5 * longest
        if len(here) < len(last):
            while fresh.any() and row[-1] + 1 < len(last):
                first = fresh.argmax()
                row[first:] += 1
                fresh[first:] = np.abs(here[first:] - last[row[first:]]).max((1, 2)) > 1.5 * longest
            self._trail, self._best, self._idle = self._trail[row], self._best[row], self._idle[row]
        if fresh.any():
            self._trail[fresh], self._best[fresh], self._idle[fresh] = _NOWHERE, np.inf, 0

    def retarget(self, robots: np.ndarray) -> None:
        """These robots (N,) have new goals, so their progress counts from here."""
        if len(self._trail):
            self._best[:, robots] = np.inf


def _chebyshev(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.maximum(np.abs(a[..., 0] - b[..., 0]), np.abs(a[..., 1] - b[..., 1]))
