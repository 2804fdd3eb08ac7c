"""How long robots stand still with somewhere to go. It is judged from poses, whatever their Pilots say."""

from __future__ import annotations

import numpy as np

from caql_ros.world.scenario import Scenario

STILL = 0.1  # m. A robot that stays this near a spot stands still. It is above the noise of a pose.


class Waits:
    """A wait lasts while a robot that has a goal, and is not there, stays near one spot."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._spots = np.full((len(scenario.robots), 2), np.nan)
        self._since = np.zeros(len(scenario.robots))
        self.longest = 0.0

    def add(self, now: float, positions: np.ndarray, goals: np.ndarray) -> None:
        """Take positions and goals (N, 2), a few times a second. NaN is an unknown position, or no goal."""
        still = np.hypot(*(positions - self._spots).T) <= STILL
        free = ~still | np.isnan(goals[:, 0]) | self._scenario.at_goal(positions, goals)
        self._spots[free], self._since[free] = positions[free], now
        self.longest = max(self.longest, now - float(self._since.min()))
