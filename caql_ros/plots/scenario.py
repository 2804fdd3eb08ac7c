"""What a scenario puts on its floor: starts, goals, places, lanes and zones."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.transforms import Affine2D

from caql_ros import palette
from caql_ros.plots.floor import LEAST_MARK, FloorPicture, key, robot_keys
from caql_ros.plots.saving import save_figure
from caql_ros.world.scenario import Scenario

SLOW_AREA: dict[str, Any] = {"facecolor": (*palette.SLOW, 0.22), "edgecolor": palette.SLOW, "linewidth": 0.6}
LANE_AREA: dict[str, Any] = {"facecolor": (*palette.LANE, 0.12), "linewidth": 0}
PROP_AREA: dict[str, Any] = {"facecolor": palette.PROP, "edgecolor": palette.PROP, "linewidth": 1}
GOAL_KEY: dict[str, Any] = {"marker": "s", "color": palette.WALL, "markerfacecolor": "0.9", "markersize": 8}
NOSE: dict[str, Any] = {"color": "white", "linewidth": 1.2, "zorder": 7}
ARROW_SPACING = 30  # Typographic points between the arrows of a lane.
_ARROW = r"$\rightarrow$"


def scenario_figure(scenario: Scenario) -> Figure:
    """Walls, starts, goals, stations, places, lanes and zones."""
    picture = FloorPicture(scenario, scenario.name)
    picture.axes.grid(alpha=0.3)
    picture.axes.set_axisbelow(True)
    picture.robots(scenario.starts)
    picture.axes.plot(*noses(picture, np.c_[scenario.starts, [r.heading for r in scenario.robots]]), **NOSE)
    keys = [*robot_keys(scenario), key("start", color=palette.WALL), *_goals(picture), *_homes(picture)]
    picture.legend(keys + draw_zones(picture) + draw_places(picture))
    return picture.figure


def draw_scenario(scenario: Scenario, path: str | Path) -> None:
    """Write the picture of a scenario."""
    save_figure(scenario_figure(scenario), path)


def noses(picture: FloorPicture, poses: np.ndarray) -> np.ndarray:
    """(2, 3 N): one broken line that shows the headings of those robots that are drawn large enough."""
    radii = picture.scenario.radii
    reach = np.where(2 * radii * picture.points_a_metre > 1.3 * LEAST_MARK, 0.8 * radii, np.nan)
    tips = poses[:, :2] + reach[:, None] * np.c_[np.cos(poses[:, 2]), np.sin(poses[:, 2])]
    return np.stack([poses[:, :2], tips, np.full_like(tips, np.nan)], 1).reshape(-1, 2).T


def draw_places(picture: FloorPicture) -> list[Artist]:
    """Each named place with its name, and a pointer where it has a heading. Returns the legend's entries."""
    places = picture.scenario.places
    for name, place in places.items():
        picture.axes.plot(*place.point, "D", markersize=5, color=palette.INK, zorder=5)
        if place.heading is not None:
            pointer = [(0, 0), (np.cos(place.heading), np.sin(place.heading))]
            picture.axes.plot(*place.point, marker=pointer, markersize=18, mew=1.5, color=palette.INK, zorder=5)
        picture.label(name, place.point)
    return [key("place", "D", color=palette.INK, markersize=5)] if places else []


def draw_zones(picture: FloorPicture) -> list[Artist]:
    """One-way lanes and slow zones. Returns the legend's entries."""
    scenario, keys = picture.scenario, list[Artist]()
    for box, heading in scenario.one_way:
        picture.boxes([box], **LANE_AREA, zorder=1)
        low, size = np.array(box[:2]), np.subtract(box[2:], box[:2])
        counts = np.maximum(np.round(size * picture.points_a_metre / ARROW_SPACING), 1)
        x, y = np.meshgrid(*(low[k] + (np.arange(counts[k]) + 0.5) * size[k] / counts[k] for k in (0, 1)))
        picture.axes.plot(x.ravel(), y.ravel(), ls="", marker=_turned(_ARROW, heading), ms=11, c=palette.LANE, zorder=1)
    if scenario.one_way:
        keys.append(key("one-way lane", _ARROW, color=palette.LANE, markersize=11))
    for box, speed in scenario.slow_zones:
        picture.boxes([box], **SLOW_AREA, zorder=1)
        picture.label(f"{speed:g} m/s", np.reshape(box, (2, 2)).mean(0), size=8, gap=-4)
    if scenario.slow_zones:
        keys.append(Patch(**SLOW_AREA, label="slow zone"))
    return keys


def _turned(marker: str, heading: float) -> Any:
    style = MarkerStyle(marker)
    return style.get_path().transformed(style.get_transform() + Affine2D().rotate(heading))


def _goals(picture: FloorPicture) -> list[Artist]:
    """Stations are numbered in order. Where colours repeat, a robot's number ties its start to its goal."""
    scenario = picture.scenario
    bound = [(index, robot) for index, robot in enumerate(scenario.robots) if not robot.idle]
    if not bound:
        return []
    spots = [(index, spot) for index, robot in bound for spot in robot.stations or [robot.goal]]
    picture.goals(np.array([spot for _, spot in spots]), [index for index, _ in spots])
    for index, robot in bound:
        for number, (x, y) in enumerate(robot.stations, 1):
            picture.axes.text(x, y, str(number), ha="center", va="center", fontsize=8, zorder=7)
        for spot in (robot.start, robot.goal) if len(bound) > palette.DISTINCT and not robot.stations else ():
            picture.axes.annotate(str(index + 1), spot, (0, 5), textcoords="offset points", ha="center", fontsize=6)
    return [key("goal", **GOAL_KEY)]


def _homes(picture: FloorPicture) -> list[Artist]:
    homes = [(index, robot.home) for index, robot in enumerate(picture.scenario.robots) if robot.home]
    for index, home in homes:
        across = 3.2 * picture.scenario.radii[index], 2 * LEAST_MARK / picture.points_a_metre
        picture.marks(home.point, max(across), marker="p", facecolors="none", edgecolors=[palette.colour(index)])
    return [key("home", "p", color=palette.WALL, fillstyle="none", markersize=9)] if homes else []
