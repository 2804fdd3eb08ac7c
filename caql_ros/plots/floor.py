"""The floor plan on metre axes, which every other map is drawn on."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle

from caql_ros import palette
from caql_ros.plots.saving import save_figure
from caql_ros.world.scenario import Scenario

POINT_RADIUS = 0.02  # Metres, as the paper's points are drawn.
LEAST_MARK = 7  # Typographic points across: the least at which a colour can be told from the legend's.
STOP_MARK: dict[str, Any] = {"linestyle": "", "marker": "x", "color": palette.ALARM, "zorder": 8}
_CORNERS = [[0, 1], [2, 1], [2, 3], [0, 3]]


def floor_figure(scenario: Scenario, title: str = "", inches: float = 6.0) -> tuple[Figure, Axes]:
    """A figure of the floor's shape with the walls drawn, in the map frame."""
    walls = scenario.floor.to_map(scenario.floor.boxes[:, _CORNERS])
    low, high = walls.min((0, 1)), walls.max((0, 1))
    width, height = np.maximum((high - low) / max(high - low), 0.3) * inches
    figure = Figure(figsize=(width + 0.6, height + 0.8), constrained_layout=True)
    axes = figure.subplots()
    axes.add_collection(PolyCollection(list(walls), color=palette.WALL, linewidth=0.8, zorder=2))
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", xlabel="x (m)", ylabel="y (m)")
    axes.set_title(plain(title), fontsize=11)
    return figure, axes


def plain(text: str) -> str:
    """A user's text, so that Matplotlib does not read it as mathematics."""
    return text.replace("$", r"\$")


def body(scenario: Scenario, robot: int, centre: np.ndarray) -> Circle:
    """A robot's swept disc."""
    radius = scenario.radii[robot] or POINT_RADIUS
    return Circle(tuple(centre), radius, facecolor=palette.colour(robot), edgecolor="white", linewidth=0.6, zorder=5)


def goal_square(scenario: Scenario, robot: int, goal: np.ndarray) -> Rectangle:
    """The ground on which a robot is at this goal."""
    side, colour = 2 * scenario.goal_tolerance, palette.colour(robot)
    return Rectangle(tuple(goal - side / 2), side, side, facecolor=(*colour, 0.25), edgecolor=colour, zorder=3)


def scenario_figure(scenario: Scenario) -> Figure:
    """Walls, starts, goals and stations. Where true size would be a speck, a mark of a least size shows the place."""
    span = float(np.ptp(scenario.floor.bounds.reshape(2, 2), axis=0).max())
    inches = float(np.clip(span / 4, 6, 14))
    metres_a_point = span / (72 * inches)
    figure, axes = floor_figure(scenario, f"{scenario.name}: discs are starts, squares are goals", inches)
    axes.grid(alpha=0.3)
    handles = []
    for index, robot in enumerate(scenario.robots):
        colour, start = palette.colour(index), scenario.starts[index]
        axes.add_patch(body(scenario, index, start))
        if not scenario.is_points and 2 * robot.model.radius < LEAST_MARK * metres_a_point:
            axes.plot(*start, "o", color=colour, markersize=LEAST_MARK, zorder=6)
        elif not scenario.is_points:
            nose = start + robot.model.radius * np.array([math.cos(robot.heading), math.sin(robot.heading)])
            axes.plot(*np.c_[start, nose], color="white", linewidth=1.2, zorder=6)
        for number, spot in enumerate(robot.stations or [robot.goal], 1):
            axes.add_patch(goal_square(scenario, index, np.array(spot)))
            if not scenario.is_points and 2 * scenario.goal_tolerance < LEAST_MARK * metres_a_point:
                axes.plot(*spot, "s", color=colour, fillstyle="none", markersize=1.3 * LEAST_MARK, zorder=6)
            if robot.stations:
                axes.text(spot[0], spot[1], str(number), ha="center", va="center", fontsize=8, zorder=7)
        label = f"{robot.name} ({robot.model.name})"
        handles.append(Line2D([], [], marker="o", linestyle="", color=colour, label=plain(label)))
    axes.legend(handles=handles, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize=9)
    figure.set_figwidth(figure.get_figwidth() + 1.7)
    return figure


def draw_scenario(scenario: Scenario, path: str | Path) -> None:
    """Write the picture of a scenario."""
    save_figure(scenario_figure(scenario), path)
