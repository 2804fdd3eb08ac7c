"""The wait that oncoming traffic adds to each move, learned by watching where the team drives and how long it stands.

A move against the usual flow meets more robots, so it is taken less, so the opposite move meets fewer. One-way lanes
follow from that, with no rule for them. Every robot watches the same poses, so all learn much the same lanes.
"""

from __future__ import annotations

import math

import numpy as np

from caql_ros.values.search import BRUSH
from caql_ros.values.travel import Travel
from caql_ros.world.plane import to_rows

MEMORY = 600.0
"""Seconds over which the flow is averaged: enough for each robot to make several trips."""
_AGE_EVERY = 10.0  # s. Ageing touches every move of the floor, and in this time a count fades by under 2%.
_FAR_AWAY = 1e6  # m. A robot with no pose is put here, where there is no place.


class Traffic:
    """The flow of robots over each move, and the time that the team loses in it, by temporal differences."""

    def __init__(self, travel: Travel, robots: int) -> None:
        self._travel = travel
        self.passes = np.zeros(len(travel.seconds))
        """How many robots have driven each move, the older the less each counts."""
        self.watched = 0.0
        """Seconds of watching, counted in the same way."""
        self.stood = 0.0
        """Seconds for which robots have been held up on their way, summed over the team, counted in the same way."""
        self._unaged = 0.0
        self._places = np.full(robots, -1)
        # A robot does not meet itself.
        self._others = (robots - 1) / robots

    def observe(self, points: np.ndarray, held_up: int, seconds: float) -> None:
        """Take in where the robots are and how many are held up, so many seconds after the last time."""
        lanes = self._travel.lanes
        # Only a robot that is well at a place counts, so that one standing between two does not seem to shuttle.
        rows = to_rows(np.where(np.isnan(points), _FAR_AWAY, points))
        _, places = lanes.place_tree.query(rows, distance_upper_bound=0.4 * lanes.width)
        for k in np.flatnonzero((places != self._places) & (places < len(lanes.places))).tolist():
            for move in lanes.leaving[self._places[k]] if self._places[k] >= 0 else ():
                if lanes.head[move] == places[k]:
                    self.passes[move] += 1
            self._places[k] = places[k]
        self.watched += seconds
        self.stood += held_up * seconds
        self._unaged += seconds
        if self._unaged >= _AGE_EVERY:
            kept, self._unaged = math.exp(-self._unaged / MEMORY), 0.0
            self.passes *= kept
            self.watched *= kept
            self.stood *= kept

    def waits(self) -> np.ndarray:
        """The seconds that each move is charged for oncoming robots.

        Robots see most meetings coming, and avoid much of the loss. A charge for the whole of it would send them the
        long way round for nothing. So the charges are scaled down until they account for the waits that the team has
        really had. A meeting takes two, and each is charged its whole loss, so they add up to twice those waits.
        """
        unforeseen = self._unforeseen_losses()
        charged = float(self.passes @ unforeseen)
        return unforeseen * (2 * self.stood / charged if charged > 2 * self.stood else 1.0)

    def _unforeseen_losses(self) -> np.ndarray:
        """For each move, the seconds that the team would lose by it if nobody saw a meeting coming."""
        lanes, speed = self._travel.lanes, self._travel.speed
        # The first robots seen are weak evidence of a flow, so the count is spread over a minute at least.
        oncoming = self.passes.reshape(-1, 2)[:, ::-1].ravel() / max(self.watched, 60.0) * self._others
        # A robot meets those that are on the move when it enters, and those that enter while it is there.
        meetings = oncoming * 2 * lanes.lengths / speed
        # In a single lane the two meet half way on average, and one must go back that far and come again.
        single = np.where(lanes.stretch > lanes.lengths + 1e-6, lanes.stretch, 0.0)
        held = BRUSH + single / speed
        # Both robots lose that time, and so do all who queue up meanwhile.
        return meetings * 2 * held * (1 + oncoming * 2 * held)
