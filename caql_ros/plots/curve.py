"""How much experience a learner needs: teams trained on more and more steps, against the best possible."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from caql_ros.plots.floor import plain
from caql_ros.team.evaluation import evaluate
from caql_ros.team.team import Team
from caql_ros.team.training import train
from caql_ros.world.scenario import Scenario

POINT_EPISODES = 400  # The mean return is then good to about 0.2, which is less than a marker's size.
DISC_EPISODES = 100  # Fewer, since a step of discs costs far more than one of points.


class Curve(NamedTuple):
    """Points are scored by their return. Discs are scored by their steps until home, where fewer is better."""

    steps: list[int]
    scores: np.ndarray
    """(seeds, len(steps))."""
    best: float
    """Points: the optimum, by value iteration. Discs: the solo steps, which a team can approach."""


def budgets(most: int) -> list[int]:
    """Powers of ten, and then `most`."""
    return [*(10**power for power in range(len(str(most))) if 10**power < most), most]


def learning_curve(
    scenario: Scenario,
    learner: str | None = None,
    steps: int = 10_000,
    seeds: range = range(1),
    progress: Callable[[int], object] = lambda _: None,
    last: Team | None = None,
) -> Curve:
    """Train and evaluate a new team for each seed and each of `budgets(steps)`. `progress` is told of each.

    The longest training takes most of the time, so a team that has had it can be given as the first seed's `last`.
    """
    scores, solo = np.empty((len(seeds), len(budgets(steps)))), []
    for row, seed in enumerate(seeds):
        for column, budget in enumerate(budgets(steps)):
            team = last if last and (row, budget) == (0, steps) else train(scenario, budget, learner, seed)
            result = evaluate(team, POINT_EPISODES if scenario.is_points else DISC_EPISODES, seed=seed)
            scores[row, column] = (result.returns if scenario.is_points else result.steps).mean()
            progress(1)
        solo.append(result.solo.mean())
    if not scenario.is_points:
        return Curve(budgets(steps), scores, float(np.mean(solo)))
    from caql_ros.papers.optimum import optimal_return

    return Curve(budgets(steps), scores, optimal_return(scenario))


def curve_figure(scenario: Scenario, curve: Curve) -> Figure:
    """The median over seeds, and their range."""
    figure = Figure(figsize=(6.4, 4), constrained_layout=True)
    axes = figure.subplots()
    seeds = len(curve.scores)
    axes.plot(
        curve.steps, np.median(curve.scores, 0), "o-", label=f"median of {seeds} seeds" if seeds > 1 else "one seed"
    )
    axes.fill_between(curve.steps, curve.scores.min(0), curve.scores.max(0), alpha=0.2)
    best = "optimum" if scenario.is_points else "the slowest robot alone"
    axes.axhline(curve.best, color="black", linestyle="--", linewidth=1, label=f"{best}: {curve.best:.1f}")
    score = "return (higher is better)" if scenario.is_points else "steps until home (fewer is better)"
    axes.set(
        xscale="log", xlabel="team steps learned from", ylabel=score, title=plain(f"{scenario.name}: learning curve")
    )
    axes.axhline(0, color="grey", linewidth=0.5)
    axes.grid(alpha=0.3)
    axes.legend()
    return figure
