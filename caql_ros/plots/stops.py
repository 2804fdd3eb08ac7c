"""Where the robots drove, and where guards stopped them."""

from __future__ import annotations

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from caql_ros import palette
from caql_ros.plots.floor import STOP_MARK, floor_figure
from caql_ros.records.record import Record
from caql_ros.team.evaluation import Evaluation
from caql_ros.world.scenario import Scenario

MOST_MOVES = 4000  # Drawn for each robot. Every stop is drawn.


def run_stops_figure(record: Record) -> Figure:
    """The moves and guard stops of a run."""
    steps = record.steps
    return _figure(record.scenario, steps["before"][..., :2], steps["after"][..., :2], steps["stops"] != "", "the run")


def evaluation_stops_figure(scenario: Scenario, evaluation: Evaluation) -> Figure:
    """The moves and guard stops of an evaluation that was traced."""
    paths, cuts = evaluation.paths, evaluation.cuts
    if paths is None or cuts is None:
        raise ValueError("call `evaluate` with trace=True")
    before, after = (part.swapaxes(0, 1).reshape(-1, *paths.shape[2:]) for part in (paths[:-1], paths[1:]))
    stopped = cuts.swapaxes(0, 1).reshape(before.shape[:2])
    return _figure(scenario, before, after, stopped, f"{paths.shape[1]} episodes")


def _figure(scenario: Scenario, before: np.ndarray, after: np.ndarray, stopped: np.ndarray, what: str) -> Figure:
    figure, axes = floor_figure(scenario, f"Guard stops (×) in {what}: {stopped.sum()}")
    for robot in range(len(scenario.robots)):
        moved = (before[:, robot] != after[:, robot]).any(1)
        moves = np.stack([before[moved, robot], after[moved, robot]], 1)[:MOST_MOVES]
        axes.add_collection(LineCollection(list(moves), color=palette.colour(robot), linewidth=0.8, alpha=0.45))
    axes.plot(*after[stopped].T, **STOP_MARK)
    return figure
