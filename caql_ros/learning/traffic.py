"""The wait that oncoming traffic adds to each move, learned by watching where the team drives.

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


class Traffic:
    """The flow of robots over each move, by temporal differences."""

    def __init__(self, travel: Travel, robots: int) -> None:
        self._travel = travel
        self.passes = np.zeros(len(travel.seconds))
        """How many robots have driven each move, the older the less each counts."""
        self.watched = 0.0
        """Seconds of watching, counted in the same way."""
        self._unaged = 0.0
        self._places = np.full(robots, -1)
        # A robot does not meet itself.
        self._others = (robots - 1) / robots

    def observe(self, points: np.ndarray, seconds: float) -> None:
        """Take in where the robots are, so many seconds after the last time."""
        lanes = self._travel.lanes
        # Only a robot that is well at a place counts, so that one standing between two does not seem to shuttle.
        rows = to_rows(np.nan_to_num(points, nan=1e6))
        _, places = lanes.place_tree.query(rows, distance_upper_bound=0.4 * lanes.width)
        for k in np.flatnonzero((places != self._places) & (places < len(lanes.places))).tolist():
            for move in lanes.leaving[self._places[k]] if self._places[k] >= 0 else ():
                if lanes.head[move] == places[k]:
                    self.passes[move] += 1
            self._places[k] = places[k]
        self.watched += seconds
        self._unaged += seconds

    def waits(self) -> np.ndarray:
        """The expected seconds that each move loses to oncoming robots."""
        kept, self._unaged = math.exp(-self._unaged / MEMORY), 0.0
        self.passes *= kept
        self.watched *= kept
        lanes, speed = self._travel.lanes, self._travel.speed
        # The first robots seen are weak evidence of a flow, so the count is spread over a minute at least.
        oncoming = self.passes.reshape(-1, 2)[:, ::-1].ravel() / max(self.watched, 60.0) * self._others
        # A robot meets those that are on the move when it enters, and those that enter while it is there.
        meetings = oncoming * 2 * lanes.lengths / speed
        # In a single lane the two meet half way on average, and one must go back that far and come again.
        single = np.where(lanes.stretch > lanes.lengths + 1e-6, lanes.stretch, 0.0)
        held = BRUSH + single / speed
        # A robot is charged for the loss that it causes too: the other's, and that of all who queue up meanwhile.
        return meetings * 2 * held * (1 + oncoming * 2 * held)
