"""The team's common reward."""

from __future__ import annotations

import numpy as np

from caql_ros.world.floor import TOUCH
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps


def judge(
    scenario: Scenario, after: np.ndarray, cut: np.ndarray | None = None, goals: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The reward of steps that ended at `after` (..., N, 2), whether they crashed, and whether the team is home.

    Points earn the goal reward at home, and else pay for ending too close. Discs pay for every step that does not end
    at home, and for every step in which a guard cut a move (`cut`, (..., N)).
    """
    rewards = scenario.rewards
    home = np.logical_and.reduce(list(np.moveaxis(scenario.at_goal(after, goals), -1, 0)))
    if scenario.is_points:
        dx, dy = (np.abs(after[..., 0, axis] - after[..., 1, axis]) for axis in (0, 1))
        crashed = (np.maximum(dx, dy) < rewards.crash_distance - TOUCH) & ~home
        return rewards.goal * home + rewards.crash * crashed, crashed, home
    crashed = np.zeros_like(home) if cut is None else np.logical_or.reduce(list(np.moveaxis(cut, -1, 0)))
    return rewards.crash * crashed - ~home, crashed, home


def reward(scenario: Scenario, steps: Steps, goals: np.ndarray | None = None) -> np.ndarray:
    """(T,): the reward of each step."""
    return judge(scenario, steps.after, steps.cut, goals)[0]
