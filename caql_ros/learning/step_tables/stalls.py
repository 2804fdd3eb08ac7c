"""Noticing from the poses alone that robots are getting nowhere, and making them try something else."""

from __future__ import annotations

import numpy as np

from caql_ros.learning.step_tables.lookahead import SoloCosts
from caql_ros.world.floor import WAIT

_TRAIL = 40  # steps remembered
_NOWHERE = 1e9  # a coordinate that is near no robot, for the unused part of a trail
_SPOT = 1.5  # squares within which a place counts as visited
_SAME = 0.2  # the same for a robot alone; smaller, since hitting a narrow door takes honest retries
_NEAR = 7.5  # squares within which two robots may be holding each other up
_MAKE_WAY = 4.5  # squares that a resting robot gives a stalled one
_REVISIT = 1.5  # steps that a pair's repeat of one earlier arrangement costs
_FUTILE = 3.0  # steps that each try of a move that went nowhere adds to it
_MOVES = np.arange(WAIT)
_PATIENCE = 6  # steps without progress before a resting robot is asked to move


class Stalls:
    """Makes an arrangement dearer each time a stalled robot comes back to it, as real-time heuristic search does.

    It draws nothing, so robots that saw the same poses agree on it. `pitch` is the width of a lattice square.
    """

    def __init__(self, pitch: float) -> None:
        self._pitch = pitch
        self._trail: np.ndarray = np.empty((0, 0, 0, 2))
        self._tried: np.ndarray = np.empty((0, 0, 0), np.int8)
        self._best: np.ndarray = np.empty((0, 0))
        self._idle: np.ndarray = np.empty((0, 0), int)

    def add_costs(self, solo: SoloCosts, longest: float, own: np.ndarray, pair: np.ndarray | None) -> None:
        """Take in a step, and raise the costs `own` (E, N, 5) and `pair` (E, N, N, 5, 5) where robots have stalled.

        With no `pair`, each robot is taken to be alone.
        """
        resting = solo.remaining == 0
        self._follow(solo.landing[:, :, WAIT], longest)
        self._advance(solo, solo.remaining + (0 if pair is None else pair[..., WAIT, WAIT].sum(2)))
        stalled = (self._idle > 1) & ~resting
        e, k = np.nonzero(stalled)
        if not len(e):
            return
        near = (self._squares(self._trail[e, k, None], self._trail[e]) < _NEAR) & (pair is not None)
        near[np.arange(len(e)), k] = False  # (stalled, N, trail): who was beside each stalled robot, and when
        own[e, k] += self._own_repeats(solo, e, k, np.asarray(~near.any(1)))
        if pair is not None:
            meeting = np.zeros(pair.shape[:3], bool)
            meeting[e, k] = near[..., 0]
            row, i, j = np.nonzero(meeting | meeting.swapaxes(1, 2))
            first, second = (self._visits(solo, row, robot, _SPOT) for robot in (i, j))
            pair[row, i, j] += _REVISIT * first @ second.swapaxes(1, 2)
            np.add.at(own, e, self._push(solo, e, k) * resting[e, :, None])

    def expect(self, moves: np.ndarray) -> None:
        """Note the moves (E, N) that the robots are about to make."""
        self._tried[:, :, 0] = moves

    def _advance(self, solo: SoloCosts, left: np.ndarray) -> None:
        """Count the steps since each robot last had less `left` to do than ever, and add its place to the trail."""
        resting = solo.remaining == 0
        record = (left < self._best - 0.5) | resting
        self._best = np.where(resting, np.inf, np.where(record, left, self._best))
        # Progress calms a robot by degrees, so that one which has stepped aside does not at once step back.
        self._idle = np.where(record, np.maximum(np.minimum(self._idle, 20) - 3, 0), self._idle + 1)
        self._trail = np.concatenate([solo.landing[:, :, WAIT:], self._trail[:, :, :-1]], 2)
        self._tried = np.concatenate([self._tried[:, :, :1], self._tried[:, :, :-1]], 2)

    def _own_repeats(self, solo: SoloCosts, e: np.ndarray, k: np.ndarray, alone: np.ndarray) -> np.ndarray:
        """(stalled, 5): the cost of returning to a place where it was `alone`, or of a move that went nowhere."""
        same = self._visits(solo, e, k, _SAME)
        cost = (same * alone[:, None]).sum(2) * alone[:, :1]
        # Beside a teammate only going to and fro counts, since waiting may be right.
        drove = self._tried[e, k, None, 1:] != WAIT
        cost[:, :WAIT] += (same[:, :WAIT, 1:] * drove * ~alone[:, None, 1:]).sum(2)
        # A move that went nowhere is blocked by something that the floor plan does not show.
        stood = same[:, WAIT, 1:] * same[:, WAIT, :-1]
        cost[:, :WAIT] += _FUTILE * (stood[..., None] * (self._tried[e, k, 1:, None] == _MOVES)).sum(1)
        # Waiting never gains by this. A robot that has tried every move would otherwise stand until it forgot them.
        cost[:, WAIT] = np.maximum(cost[:, WAIT], (cost + solo.regret[e, k])[:, :WAIT].min(1))
        return cost

    def _push(self, solo: SoloCosts, e: np.ndarray, k: np.ndarray) -> np.ndarray:
        """(stalled, N, 5): the cost to each robot of ending near where a stalled one wants to go."""
        wish = solo.landing[e, k, solo.regret[e, k].argmin(1)]
        gap = np.linalg.norm(solo.landing[e] - wish[:, None, None], axis=-1) / self._pitch
        return np.clip(0.3 * (self._idle[e, k, None, None] - _PATIENCE), 0, 3) * np.maximum(_MAKE_WAY - gap, 0)

    def _visits(self, solo: SoloCosts, e: np.ndarray, k: np.ndarray, within: float) -> np.ndarray:
        """(M, 5, trail): from 0 to 1, how nearly each move ends where the robot was at each earlier step."""
        return np.maximum(1 - self._squares(solo.landing[e, k, :, None], self._trail[e, k, None]) / within, 0)

    def _squares(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.maximum(np.abs(a[..., 0] - b[..., 0]), np.abs(a[..., 1] - b[..., 1])) / self._pitch

    def _follow(self, here: np.ndarray, longest: float) -> None:
        """Match each episode to the one that it continues; one that continues none starts afresh.

        The caller may leave finished episodes out, as long as it keeps the order of the rest.
        """
        if len(here) > len(self._trail):
            self._trail = np.full((*here.shape[:2], _TRAIL, 2), _NOWHERE)
            self._tried = np.full(self._trail.shape[:3], WAIT, np.int8)
            self._best, self._idle = np.full(here.shape[:2], np.inf), np.zeros(here.shape[:2], int)
            return
        last, row = self._trail[:, :, 0], np.arange(len(here))
        fresh = np.abs(here - last[row]).max((1, 2)) > 1.5 * longest
        if len(here) < len(last):
            while fresh.any() and row[-1] + 1 < len(last):
                first = fresh.argmax()
                row[first:] += 1
                fresh[first:] = np.abs(here[first:] - last[row[first:]]).max((1, 2)) > 1.5 * longest
            self._trail, self._tried = self._trail[row], self._tried[row]
            self._best, self._idle = self._best[row], self._idle[row]
        if fresh.any():
            self._trail[fresh], self._best[fresh], self._idle[fresh] = _NOWHERE, np.inf, 0

    def retarget(self, robots: np.ndarray) -> None:
        """These robots (N,) have new goals, so their progress counts from here."""
        if len(self._trail):
            self._best[:, robots] = np.inf
