"""Cuts the poses of robots that kept rolling into the team steps that a step learner takes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from caql_ros.records.events import GuardStop
from caql_ros.world.floor import UNIT, WAIT
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps, pick

SIDEWAYS = 0.25  # Metres across for a metre along. A robot that went more sideways than this was rounding a corner.


def cut_into_steps(scenario: Scenario, times: np.ndarray, positions: np.ndarray, stops: Sequence[GuardStop]) -> Steps:
    """Steps from positions (F, N, 2). Each lasts as long as the slowest robot needs for a move of mean length.

    A robot that drove a whole move along one of the floor's axes made that move. One that stood, turned or set off
    has waited. Steps in which a pose is unknown, or the poses have a gap, are left out.
    """
    seconds = max(np.mean(robot.step) / robot.model.max_speed for robot in scenario.robots)
    moments = np.unique(np.searchsorted(times, np.arange(times[0], times[-1], seconds)))
    before, after = positions[moments[:-1]], positions[moments[1:]]
    shift = scenario.floor.to_floor(after - before)
    along, across = np.abs(shift).max(-1), np.abs(shift).min(-1)
    whole = (along >= [robot.step[0] for robot in scenario.robots]) & (across <= SIDEWAYS * along)
    moves = np.where(whole, (shift @ UNIT[:WAIT].T).argmax(-1), WAIT)
    cut = np.zeros(moves.shape, bool)
    for stop in stops:
        if 0 < (step := np.searchsorted(times[moments], stop.time)) <= len(cut):
            cut[step - 1, scenario.index(stop.robot)] = True
    usable = np.isfinite(shift).all((1, 2)) & (np.diff(times[moments]) < 1.5 * seconds)
    return pick(Steps(before, moves, after, cut, moves), usable)
