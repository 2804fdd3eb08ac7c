"""Pictures of the reproduction: the returns by seed and by ε, Q-SSA's error, and the slides' claims."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from caql_ros.papers.reproduction import Results, published
from caql_ros.papers.runs import CONTROLLERS
from caql_ros.papers.sweep import SWEPT_CONTROLLERS, sweep_medians
from caql_ros.papers.tables import spreads
from caql_ros.plots.saving import save_figure


def draw_reproduction(results: Results, folder: Path) -> None:
    """Write `returns.png`, `epsilon.png`, `convergence.png` and `phased.png`."""
    save_figure(_sweep(results), folder / "epsilon.png")
    save_figure(_slides(results), folder / "phased.png")
    save_figure(_returns(results), folder / "returns.png")
    save_figure(_convergence(results), folder / "convergence.png")


def _returns(results: Results) -> Figure:
    figure = Figure(figsize=(11, 7), constrained_layout=True)
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    ours = [spread for spread in spreads(results.runs) if spread.statistic == "return_mean"]
    *methods, _ = dict.fromkeys(spread.method for spread in ours)
    for axes, (table, entry) in zip(panels.flat, published().items(), strict=True):
        own = {(spread.method, spread.controller): spread for spread in ours if spread.table == table.number}
        for index, (controller, name) in enumerate(CONTROLLERS.items()):
            colour, shift = f"C{index}", 0.2 * (index - 1.5)
            axes.plot(entry.get(controller, [[np.nan]])[0][0], shift, "D", color=colour, label=name)
            for row, method in enumerate(methods, 1):
                key, spread = (table.number, method, controller), own[method, controller]
                seeds = [run.return_mean for run in results.runs if run[:3] == key]
                axes.plot(seeds, np.full(len(seeds), row + shift), "|", color=colour, alpha=0.35)
                axes.plot([spread.lower_quartile, spread.upper_quartile], [row + shift] * 2, color=colour, linewidth=3)
                axes.plot(spread.median, row + shift, "o", color=colour, markerfacecolor="white")
        axes.axvline(own["optimum", "central"].median, color="black", linestyle="--", linewidth=1, label="Optimum")
        axes.set_title(f"Table {table.number}: {table.scenario}, {table.partition} partition")
        axes.set_yticks(range(len(methods) + 1), ["published, 10,000 steps", *methods])
    panels[0, 0].invert_yaxis()
    panels[0, 0].legend(loc="lower left")
    figure.supxlabel("Discounted return. A tick is a seed; the bar spans the quartiles, and the circle is the median.")
    return figure


def _convergence(results: Results) -> Figure:
    figure = Figure(figsize=(11, 4), constrained_layout=True)
    error, rate = figure.subplots(1, 2)
    for errors in results.errors:
        error.loglog(errors.steps, errors.relative, label=f"{errors.rule}, γ = {errors.discount}")
        rate.loglog(errors.steps, errors.over_bound)
    error.set(xlabel="Steps", title="Share of the error left, with α = 1/n")
    rate.set(xlabel="Steps", title="Error over Theorem 3's bound: level where the theorem holds")
    error.legend()
    return figure


def _sweep(results: Results) -> Figure:
    medians = sweep_medians(results.sweep)
    figure = Figure(figsize=(9, 6.5), constrained_layout=True)
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    for axes, ((table, steps), by_epsilon) in zip(panels.flat, medians.items(), strict=False):
        returns = np.transpose(list(by_epsilon.values()))
        for name, style, line in zip(SWEPT_CONTROLLERS, ("C2-", "C0o-", "C0s:", "C3o-"), returns, strict=True):
            axes.plot(list(by_epsilon), line, style, label=name)
        axes.set_title(f"Table {table}, {steps:,} steps")
    panels[0, 0].legend()
    figure.supxlabel("ε")
    figure.supylabel("Median discounted return")
    return figure


def _slides(results: Results) -> Figure:
    figure = Figure(figsize=(13, 4), constrained_layout=True)
    for axes, curves in zip(figure.subplots(1, len(results.slides), squeeze=False)[0], results.slides, strict=True):
        for name, line in curves.lines.items():
            axes.plot(curves.x, line, "o-", markersize=3, label=name)
        if curves.limit is not None:
            axes.plot(curves.x, curves.limit, "k--", label="Algorithm 2, exactly")
        axes.set(title=curves.title, xlabel=curves.x_label, ylabel=curves.y_label)
        if curves.logarithmic:
            axes.set(xscale="log", yscale="log")
        axes.legend()
    return figure
