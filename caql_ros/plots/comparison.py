"""The curves of a comparison, overlaid."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from caql_ros.comparison.intervals import CONFIDENCE
from caql_ros.comparison.summary import Mean
from caql_ros.palette import colour
from caql_ros.plots.floor import plain

COLUMNS = 3
SCORES = {
    "return": "return (higher is better)",
    "steps_home": "steps until home (fewer is better)",
    "goals_per_minute": "goals a minute (higher is better)",
}
STYLES = ("o-", "s--", "^:", "D-.")  # By coordinator, so that curves that coincide can still be told apart.


def comparison_figure(curves: Sequence[Mean], unit: str) -> Figure:
    """A panel for each scenario, with each contender's mean score and its interval against `unit`."""
    scenarios = list(dict.fromkeys(mean.scenario for mean in curves))
    contenders = list(dict.fromkeys((mean.learner, mean.coordinator) for mean in curves))
    coordinators = list(dict.fromkeys(mean.coordinator for mean in curves))
    rows, columns = math.ceil(len(scenarios) / COLUMNS), min(len(scenarios), COLUMNS)
    figure = Figure(figsize=(4.8 * columns, 3.6 * rows), constrained_layout=True)
    for panel, scenario in enumerate(scenarios, 1):
        axes = figure.add_subplot(rows, columns, panel)
        for number, contender in enumerate(contenders):
            curve = [mean for mean in curves if mean[:3] == (scenario, *contender)]
            score, x = next(iter(curve[0].figures)), [mean.experience for mean in curve]
            middle, low, high = np.array([mean.figures[score] for mean in curve], float).T
            style = STYLES[coordinators.index(contender[1]) % len(STYLES)]
            axes.plot(x, middle, style, color=colour(number))
            axes.fill_between(x, low, high, color=colour(number), alpha=0.15, linewidth=0)
        if score != "return":  # A count cannot be negative, though the interval of a few seeds can.
            axes.set_ylim(bottom=max(axes.get_ylim()[0], 0))
        if unit == "steps":
            axes.set_xscale("log" if min(x) > 0 else "symlog")
        xlabel = "team steps learned from" if unit == "steps" else "simulated minutes"
        axes.set(title=plain(scenario), xlabel=xlabel, ylabel=SCORES[score])
        axes.grid(alpha=0.3)
    title = f"mean of {curves[0].seeds} seeds, {CONFIDENCE:.0%} interval" if curves[0].seeds > 1 else "one seed"
    labels = [plain(", ".join(contender)) for contender in contenders]
    figure.legend(axes.get_lines(), labels, title=title, loc="upper left", bbox_to_anchor=(1, 0.95))
    return figure
