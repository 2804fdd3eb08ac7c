"""The floor plan on metre axes, which every other map is drawn on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from caql_ros import palette
from caql_ros.world.scenario import Scenario

POINT_RADIUS = 0.02  # Metres, as the paper's points are drawn.
LEAST_MARK = 7  # Typographic points across: the least at which a colour can be told from the legend's.
STOP_MARK: dict[str, Any] = {"linestyle": "", "marker": "x", "color": palette.ALARM, "zorder": 8}
ARROW = r"$\rightarrow$"  # As a marker in a legend.
ARROW_SPACING = 17  # Typographic points, at least, between arrows.
TALLEST = 9.0  # Inches of floor that fit on a screen.
_CORNERS = [[0, 1], [2, 1], [2, 3], [0, 3]]
_LEFT, _RIGHT, _BELOW, _ABOVE = 0.65, 0.2, 0.55, 0.35  # Inches round the floor, for the axes' labels and the title.
_LEAST_WIDTH = 5.2  # Inches that a title needs.
_CROWDED = 20  # Points a metre, below which marks spill out of an aisle. Walls are then pale, so as not to hide them.
_PALE_WALL = (0.78, 0.8, 0.83)
_LETTER = 0.58  # A letter's mean width, as a share of the font's size.


class FloorPicture:
    """A figure of the floor's shape with the walls drawn, in the map frame. A larger floor gets a larger figure.

    The scale is fixed from the start, and the figure grows for a legend. So marks can be sized in metres or in points.
    """

    def __init__(self, scenario: Scenario, title: str = "", zoom: float = 1.0) -> None:
        self.scenario = scenario
        walls = scenario.floor.to_map(corners(scenario.floor.boxes))
        low, high = walls.min((0, 1)), walls.max((0, 1))
        self.span = float(max(high - low))
        inches = zoom * float(np.clip(2.1 * math.sqrt(self.span), 5, 14))
        self.points_a_metre = 72 * min(inches / self.span, TALLEST / (high - low)[1])
        self._size = (high - low) * self.points_a_metre / 72
        self._labels: list[Bbox] = []
        self.figure = Figure()
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        colour = palette.WALL if self.points_a_metre > _CROWDED else _PALE_WALL
        self.axes.add_collection(PolyCollection(list(walls), color=colour, linewidth=0.6, zorder=2))
        if scenario.floor.yaw:  # A turned floor leaves the picture's corners empty, and they must not look free.
            self.axes.set_facecolor(colour)
            self.axes.fill(*scenario.floor.to_map(corners(scenario.floor.bounds))[0].T, color="white", zorder=0)
        self.axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="x (m)", ylabel="y (m)")
        self.axes.tick_params(labelsize=9)
        self.title = self.axes.set_title(plain(title), fontsize=11, loc="left")
        self._arrange(0.0)

    def robots(self, positions: np.ndarray, which: Sequence[int] | None = None) -> PathCollection:
        """Discs of the robots' size at `positions`, or larger where that would be a speck."""
        which = range(len(positions)) if which is None else which
        across = np.where(self.scenario.radii, self.scenario.radii, POINT_RADIUS)[list(which)] * 2
        colours = [palette.colour(robot) for robot in which]
        return self.marks(positions, across, facecolors=colours, edgecolors="white", linewidths=0.6, zorder=6)

    def goals(self, goals: np.ndarray, which: Sequence[int] | None = None) -> PathCollection:
        """Squares of the ground on which a robot is at its goal."""
        colours = [palette.colour(robot) for robot in (range(len(goals)) if which is None else which)]
        fills = [(*colour, 0.2) for colour in colours]
        side = max(2 * self.scenario.goal_tolerance, 1.2 * LEAST_MARK / self.points_a_metre)
        return self.marks(goals, side, marker="s", facecolors=fills, edgecolors=colours, linewidths=0.9, zorder=4)

    def marks(self, places: ArrayLike, metres: ArrayLike, **style: Any) -> PathCollection:
        """Marks at `places` (M, 2) that are `metres` across, and never too small to see."""
        x, y = np.reshape(places, (-1, 2)).T
        return self.axes.scatter(x, y, self.mark_sizes(metres), plotnonfinite=True, **style)

    def mark_sizes(self, metres: ArrayLike) -> np.ndarray:
        """Matplotlib's sizes for marks that are `metres` across."""
        return np.maximum(np.multiply(metres, self.points_a_metre), LEAST_MARK) ** 2

    def boxes(self, boxes: ArrayLike, **style: Any) -> PolyCollection:
        """Boxes (B, 4) in the map frame."""
        drawn = PolyCollection(list(corners(boxes)), **style)
        self.axes.add_collection(drawn, autolim=False)
        return drawn

    def arrows(self, places: np.ndarray, directions: np.ndarray, colour: palette.Colour, pivot: Any = "mid") -> None:
        """Arrows of one length at `places` (M, 2). Of those that would crowd, only one is drawn."""
        squares = places * self.points_a_metre / ARROW_SPACING
        central = np.argsort(np.abs(squares % 1 - 0.5).sum(1))
        kept = central[np.unique(np.floor(squares[central]), axis=0, return_index=True)[1]]
        if len(kept):
            chosen = np.broadcast_to(directions, places.shape)[kept]
            units = chosen / np.linalg.norm(chosen, axis=1, keepdims=True)
            size: dict[str, Any] = {
                "units": "inches",
                "scale": 72 / (0.7 * ARROW_SPACING),
                "width": 0.015,
                "headwidth": 4.5,
            }
            self.axes.quiver(*places[kept].T, *units.T, color=[colour], pivot=pivot, zorder=3, **size)

    def pointer(self, place: ArrayLike, heading: float, colour: palette.Colour, radius: float = 0.0) -> None:
        """A line along a heading, which sticks out from a disc of `radius` metres at `place`."""
        line, reach = [(0, 0), (math.cos(heading), math.sin(heading))], max(radius * self.points_a_metre, 3) + 6
        self.axes.plot(*np.asarray(place), marker=line, markersize=2 * reach, mew=1.6, color=colour, zorder=5)

    def label(self, text: str, place: ArrayLike, size: float = 9, gap: float = 7) -> None:
        """Write `gap` points from a place, on the side that best keeps off earlier labels and on the floor."""
        low = np.array([self.axes.get_xlim()[0], self.axes.get_ylim()[0]])
        at, half = (np.asarray(place) - low) * self.points_a_metre, np.array([_LETTER * len(text), 1.2]) * size / 2
        floor = Bbox([[0, 0], self._size * 72])

        def box(side: tuple[int, int]) -> Bbox:
            middle = at + np.multiply(side, half + gap)
            return Bbox([middle - half, middle + half])

        def spoilt(side: tuple[int, int]) -> float:
            return round(sum(_overlap(box(side), other) for other in self._labels) - _overlap(box(side), floor))

        side = min([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)], key=spoilt)
        self._labels += [box(side), Bbox([at - gap, at + gap])]
        x, y = low + box(side).get_points().mean(0) / self.points_a_metre
        halo = [withStroke(linewidth=2.5, foreground="white")]
        self.axes.text(
            x, y, plain(text), size=size, c=palette.INK, ha="center", va="center", zorder=9, path_effects=halo
        )

    def legend(self, keys: Sequence[Artist]) -> None:
        """Explain the marks, under the floor."""
        if not keys:
            return
        column = (4.5 + _LETTER * max(len(str(key.get_label())) for key in keys)) * 9 / 72
        rows = math.ceil(len(keys) / max(int((self.figure.get_figwidth() - 0.3) / column), 1))
        self._arrange(0.2 * rows + 0.12)
        columns = math.ceil(len(keys) / rows)
        self.figure.legend(handles=keys, loc="lower center", ncol=columns, frameon=False, fontsize=9, columnspacing=1.2)

    def colour_bar(self, colours: ScalarMappable, label: str) -> None:
        """Explain a range of colours, under the floor, in place of a legend."""
        self._arrange(0.65)
        width, height = self.figure.get_size_inches()
        bar = self.figure.add_axes((0.5 - 2 / width, 0.48 / height, 4 / width, 0.13 / height))
        self.figure.colorbar(colours, cax=bar, orientation="horizontal", label=label)
        bar.tick_params(labelsize=9)

    def _arrange(self, footer: float) -> None:
        """Size the figure for the floor and for `footer` inches under it."""
        whole = np.array([_LEFT + max(self._size[0], _LEAST_WIDTH) + _RIGHT, footer + _BELOW + self._size[1] + _ABOVE])
        self.figure.set_size_inches(*whole)
        self.axes.set_position(tuple(np.r_[[_LEFT, footer + _BELOW] / whole, self._size / whole]))


def key(label: str, marker: str = "o", **style: Any) -> Line2D:
    """A legend's entry."""
    return Line2D([], [], **{"linestyle": "", "marker": marker, "label": plain(label), **style})


def robot_keys(scenario: Scenario, names: bool = True) -> list[Artist]:
    """An entry for each robot, or else one for all: without `names`, or with more robots than colours."""
    if len(scenario.robots) > palette.DISTINCT or not names:
        return [key(f"one of {len(scenario.robots)} robots", color=palette.colour(0))]
    mixed = len({robot.model.name for robot in scenario.robots}) > 1
    labels = [f"{robot.name} ({robot.model.name})" if mixed else robot.name for robot in scenario.robots]
    return [key(label, color=palette.colour(index)) for index, label in enumerate(labels)]


def corners(boxes: ArrayLike) -> np.ndarray:
    """(B, 4, 2) from boxes (B, 4)."""
    return np.reshape(boxes, (-1, 4))[:, _CORNERS]


def plain(text: str) -> str:
    """A user's text, so that Matplotlib does not read it as mathematics."""
    return text.replace("$", r"\$")


def _overlap(one: Bbox, other: Bbox) -> float:
    return float(np.prod((np.minimum(one.max, other.max) - np.maximum(one.min, other.min)).clip(0)))
