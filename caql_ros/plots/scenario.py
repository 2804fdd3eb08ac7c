"""What a scenario puts on its floor: starts, goals, places, lanes and zones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from caql_ros import palette
from caql_ros.plots.floor import ARROW, ARROW_SPACING, LEAST_MARK, FloorPicture, key, robot_keys
from caql_ros.plots.saving import save_figure
from caql_ros.world.scenario import Scenario

SLOW_AREA: dict[str, Any] = {"facecolor": (*palette.SLOW, 0.22), "edgecolor": palette.SLOW, "linewidth": 0.6}
LANE_AREA: dict[str, Any] = {"facecolor": (*palette.LANE, 0.12), "linewidth": 0}
PROP_AREA: dict[str, Any] = {"facecolor": palette.PROP, "edgecolor": palette.PROP, "linewidth": 1}
DOOR_AREA: dict[str, Any] = {"facecolor": "white", "edgecolor": palette.PROP, "hatch": "////"}
RUG_AREA: dict[str, Any] = {"facecolor": (*palette.PROP, 0.2), "linewidth": 0}
PERSON_MARK: dict[str, Any] = {"marker": "h", "color": palette.PERSON}
GAP_MARK: dict[str, Any] = {"linestyle": "", "marker": "o", "fillstyle": "none", "color": palette.ALARM, "ms": 11}
GOAL_KEY: dict[str, Any] = {"marker": "s", "color": palette.WALL, "markerfacecolor": "0.9", "markersize": 8}


Gaps = Sequence[Mapping[str, Any]]


def scenario_figure(scenario: Scenario, too_tight: Gaps = ()) -> Figure:
    """Walls, starts, goals, stations, places, lanes and zones, what a rehearsal adds, and `describe`'s tight gaps."""
    picture = FloorPicture(scenario, scenario.name)
    picture.axes.grid(alpha=0.3)
    picture.axes.set_axisbelow(True)
    picture.robots(scenario.starts)
    for index, robot in enumerate(() if scenario.is_points else scenario.robots):
        picture.pointer(robot.start, robot.heading, palette.colour(index), robot.model.radius)
    keys = [*robot_keys(scenario), key("start", color=palette.WALL), *_goals(picture), *_homes(picture)]
    keys += draw_zones(picture) + _rehearsal(picture) + draw_places(picture)
    if too_tight:
        picture.axes.plot([gap["x"] for gap in too_tight], [gap["y"] for gap in too_tight], **GAP_MARK)
        keys.append(key("too tight", **GAP_MARK))
    picture.legend(keys)
    return picture.figure


def draw_scenario(scenario: Scenario, path: str | Path, too_tight: Gaps = ()) -> None:
    """Write the picture of a scenario."""
    save_figure(scenario_figure(scenario, too_tight), path)


def draw_places(picture: FloorPicture) -> list[Artist]:
    """Each named place with its name, and a pointer where it has a heading. Returns the legend's entries."""
    places = picture.scenario.places
    for name, place in places.items():
        picture.axes.plot(*place.point, "D", markersize=5, color=palette.INK, zorder=5)
        if place.heading is not None:
            picture.pointer(place.point, place.heading, palette.INK)
        picture.label(name, place.point, gap=max(picture.scenario.goal_tolerance * picture.points_a_metre + 2, 7))
    return [key("place", "D", color=palette.INK, markersize=5)] if places else []


def draw_zones(picture: FloorPicture) -> list[Artist]:
    """One-way lanes and slow zones. Returns the legend's entries."""
    scenario, keys = picture.scenario, list[Artist]()
    for box, heading in scenario.one_way:
        picture.boxes([box], **LANE_AREA, zorder=1)
        low, size = np.array(box[:2]), np.subtract(box[2:], box[:2])
        counts = np.maximum(size * picture.points_a_metre // (1.5 * ARROW_SPACING), 1)
        x, y = np.meshgrid(*(low[k] + (np.arange(counts[k]) + 0.5) * size[k] / counts[k] for k in (0, 1)))
        picture.arrows(np.c_[x.ravel(), y.ravel()], np.array([np.cos(heading), np.sin(heading)]), palette.LANE)
    if scenario.one_way:
        keys.append(key("one-way lane", ARROW, color=palette.LANE, markersize=11))
    for box, speed in scenario.slow_zones:
        picture.boxes([box], **SLOW_AREA, zorder=1)
        picture.label(f"{speed:g} m/s", np.reshape(box, (2, 2)).mean(0), size=8, gap=-4)
    if scenario.slow_zones:
        keys.append(Patch(**SLOW_AREA, label="slow zone"))
    return keys


def _goals(picture: FloorPicture) -> list[Artist]:
    """Stations are numbered in order. Where colours repeat, a robot's number ties its start to its goal."""
    scenario = picture.scenario
    bound = [(index, robot) for index, robot in enumerate(scenario.robots) if not robot.idle]
    if not bound:
        return []
    spots = [(index, spot) for index, robot in bound for spot in robot.stations or [robot.goal]]
    picture.goals(np.array([spot for _, spot in spots]), [index for index, _ in spots])
    above = 0, max(scenario.goal_tolerance * picture.points_a_metre, LEAST_MARK / 2) + 2  # Clear of a goal's square.
    for index, robot in bound:
        for number, (x, y) in enumerate(robot.stations, 1):
            picture.axes.text(x, y, str(number), ha="center", va="center", fontsize=8, zorder=7)
        for spot in (robot.start, robot.goal) if len(bound) > palette.DISTINCT and not robot.stations else ():
            picture.axes.annotate(str(index + 1), spot, above, textcoords="offset points", ha="center", fontsize=7)
    return [key("goal", **GOAL_KEY)]


def _homes(picture: FloorPicture) -> list[Artist]:
    homes = [(index, robot.home) for index, robot in enumerate(picture.scenario.robots) if robot.home]
    for index, home in homes:
        across = 3.2 * picture.scenario.radii[index], 2 * LEAST_MARK / picture.points_a_metre
        picture.marks(home.point, max(across), marker="p", facecolors="none", edgecolors=[palette.colour(index)])
    return [key("home", "p", color=palette.WALL, fillstyle="none", markersize=9)] if homes else []


def _rehearsal(picture: FloorPicture) -> list[Artist]:
    rehearsal, keys = picture.scenario.rehearsal, list[Artist]()
    for label, boxes, style in (
        ("slow floor", [floor.box for floor in rehearsal.slow_floor], RUG_AREA),
        ("box", rehearsal.boxes, PROP_AREA),
        ("door that shuts", [door.box for door in rehearsal.doors], DOOR_AREA),
    ):
        picture.boxes(boxes, **style)
        keys += [Patch(**style, label=label)] * bool(boxes)
    for person in rehearsal.people:
        picture.marks(person.path[0], 2 * person.radius, **PERSON_MARK, linewidths=0, zorder=3)
        picture.axes.plot(*np.transpose(person.path), ":", color=palette.PERSON, linewidth=1)
    return keys + [key("person", **PERSON_MARK, markersize=8)] * bool(rehearsal.people)
