"""A picture of a game's best-response graph."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from caql_ros.errors import InputError
from caql_ros.games.response_graph import edges
from caql_ros.papers.analysis import Analysis
from caql_ros.plots.saving import save_figure

MOST_VERTICES = 144  # Twelve by twelve. The labels of more cannot be read.


def draw_game_graph(analysis: Analysis, path: str | Path) -> None:
    """Draw the joint policies as the payoff table lays them out: the first agents down, the others across."""
    found = analysis.absorption
    size = len(found.ends)
    if size > MOST_VERTICES:
        raise InputError(f"the graph has {size:,} vertices, and at most {MOST_VERTICES} are drawn. Leave out --out.")
    columns = int(np.prod(found.shape[len(found.shape) // 2 :]))
    row, column = np.divmod(np.arange(size), columns)
    labels = [str(analysis.actions(vertex)).replace(" ", "")[1:-1] for vertex in range(size)]
    pitch = max(1.5, 0.12 * max(map(len, labels)) + 0.5)
    figure = Figure(figsize=(max(6, pitch * columns + 0.6), 1.3 * (size // columns) + 1.4), constrained_layout=True)
    axes = figure.subplots()
    boxes = []
    for vertex, end in enumerate(found.ends):
        note = f"{found.mean_times[vertex]:.3g} to go" if end < 0 else f"P = {analysis.probabilities[end]:.3f}"
        colour = "white" if end < 0 else "#bfe5bf" if end < len(found.equilibria) else "#f6c6c6"
        box = {"boxstyle": "round,pad=0.4", "facecolor": colour}
        text = axes.text(column[vertex], row[vertex], f"{labels[vertex]}\n{note}", ha="center", va="center", bbox=box)
        boxes.append(text.get_bbox_patch())
    axes.set(xlim=(-0.6, columns - 0.4), ylim=(row[-1] + 0.6, -0.7))
    axes.set_axis_off()
    axes.set_title("Best responses. Green: equilibrium. Red: closed cycle.\nWhite: mean updates to go.", fontsize=11)
    names = [name.replace("$", r"\$") + " moves" for name in analysis.agents]
    lines = [Line2D([], [], color=f"C{agent}") for agent in range(len(names))]
    axes.legend(lines, names, loc="upper center", bbox_to_anchor=(0.5, 0), ncol=min(len(names), 3), frameon=False)
    figure.draw_without_rendering()  # The arrows end at the boxes, which have no size until they are drawn.
    for agent, source, target in edges(analysis.replies):
        span = abs(row[target] - row[source]) + abs(column[target] - column[source])
        arrow = {
            "arrowstyle": "-|>",
            "color": f"C{agent}",
            "connectionstyle": f"arc3,rad={0.1 if span == 1 else 0.9 / span}",
            "patchA": boxes[source],
            "patchB": boxes[target],
        }
        axes.annotate("", (column[target], row[target]), (column[source], row[source]), arrowprops=arrow)
    save_figure(figure, path)
