"""A map of what robots have learned by driving: slow floor, one-way lanes and blocked ways."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from caql_ros import palette
from caql_ros.pilot.memory import learned_map
from caql_ros.plots.floor import ARROW, FloorPicture, key
from caql_ros.plots.scenario import draw_places
from caql_ros.world.plane import to_complex, to_rows
from caql_ros.world.scenario import Scenario

SLOW_FROM = 0.7  # Extra seconds a metre, which makes a TurtleBot about 15% slower.
HINDERED_FROM = 0.1  # The share of the time for which a way is shut.
BLOCKED_FROM = 0.4  # Likewise. A way that was shut at the one visit to it has a half, less what has faded since.
ONE_WAY_FROM = 0.05  # Extra seconds a metre against the flow. Less changes no route.
ONE_WAY_RATIO = 3.0  # How many times as much the traffic costs against the flow as with it.


class Lessons(NamedTuple):
    """Stretches of lane, each (M, 2, 2): from one point to another."""

    slow: np.ndarray
    one_way: np.ndarray
    """In the direction to drive."""
    hindered: np.ndarray
    blocked: np.ndarray


def lessons(memories: Sequence[Mapping[str, np.ndarray]]) -> Lessons:
    """What any of these robots knows of slow floor and blocked ways, and what they make of the traffic on average."""
    starts, ends, slowness, oncoming, _, shut = map(np.concatenate, zip(*map(learned_map, memories), strict=True))
    points, (tails, heads) = _numbered(to_complex([starts, ends]).round(3))
    # A move and its reverse share a link, which runs from the lesser end to the greater.
    pairs, link = _numbered(np.minimum(tails, heads) * len(points) + np.maximum(tails, heads))
    links = to_rows(points[np.stack(np.divmod(pairs, max(len(points), 1)), 1)])
    backwards, lengths = tails > heads, np.linalg.norm(ends - starts, axis=1)
    along, against = (
        np.bincount(link, oncoming / lengths * chosen, len(links)) / len(memories) for chosen in (~backwards, backwards)
    )
    one_way = np.maximum(along, against) >= np.maximum(ONE_WAY_RATIO * np.minimum(along, against), ONE_WAY_FROM)
    return Lessons(
        links[np.unique(link[slowness / lengths >= SLOW_FROM])],
        np.where((along > against)[:, None, None], links[:, ::-1], links)[one_way],
        links[np.unique(link[shut >= HINDERED_FROM])],
        links[np.unique(link[shut >= BLOCKED_FROM])],
    )


def _numbered(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, and each value's index among them."""
    distinct, indices = np.unique(values, return_inverse=True)
    return distinct, indices.reshape(values.shape)


def learned_figure(scenario: Scenario, learned: Lessons, who: str = "the team") -> Figure:
    """The lessons on the floor plan."""
    picture = FloorPicture(scenario, f"What {who} has learned")
    keys: list[Artist] = []
    width = max(
        2.2 * scenario.clearances.min() * picture.points_a_metre, 4
    )  # A little over a lane, so that lanes merge.
    for label, links, colour, strength in (
        ("slow floor", learned.slow, palette.SLOW, 0.6),
        ("sometimes blocked", learned.hindered, palette.BLOCKED, 0.25),
        ("blocked", learned.blocked, palette.BLOCKED, 0.8),
    ):
        if len(links):
            tint = 1 - strength * (1 - np.array(colour))  # Translucent lines would make a pattern where they cross.
            lines = LineCollection(list(links), colors=[tint], linewidths=width, capstyle="round", zorder=strength)
            picture.axes.add_collection(lines)
            keys.append(key(label, "s", color=tint, markersize=9))
    if len(learned.one_way):
        picture.arrows(learned.one_way.mean(1), learned.one_way[:, 1] - learned.one_way[:, 0], palette.LANE)
        keys.append(key("the way that most traffic runs", ARROW, color=palette.LANE, markersize=11))
    picture.legend(keys + draw_places(picture))
    return picture.figure
