"""A map of where time was lost."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from caql_ros.plots.floor import FloorPicture, key
from caql_ros.plots.scenario import draw_places, draw_zones
from caql_ros.plots.words import duration, in_order, look
from caql_ros.records.losses import Loss
from caql_ros.world.scenario import Scenario

LARGEST = 26  # Typographic points across the greatest loss.
LABELLED = 10  # The greatest losses have their time written beside them, unless a greater one is close by.


def loss_square(scenario: Scenario) -> float:
    """Metres across the squares in which losses are added up: about as large as the largest disc is drawn."""
    return max(float(np.ptp(scenario.floor.bounds.reshape(2, 2), axis=0).max()) / 40, 0.6)


def loss_figure(scenario: Scenario, losses: list[Loss]) -> Figure:
    """A disc for each loss, greatest first, whose area is its time."""
    picture = FloorPicture(scenario, "Where time was lost: a disc's area is the time")
    losses = [loss for loss in losses if np.isfinite(loss.spot).all()]
    losses = [loss for loss in losses if loss.seconds > losses[0].seconds / LARGEST**2]  # Else under a point across.
    keys = draw_zones(picture) + draw_places(picture)
    if losses:
        areas = np.array([LARGEST**2 * loss.seconds / losses[0].seconds for loss in losses])
        x, y = np.transpose([loss.spot for loss in losses])
        colours = [look(loss.activity).colour for loss in losses]
        picture.axes.scatter(x, y, areas, colours, alpha=0.8, edgecolors="white", linewidths=0.5, zorder=4)
        for k, (loss, area) in enumerate(zip(losses[:LABELLED], areas, strict=False)):
            if (np.hypot(x[:k] - x[k], y[:k] - y[k]) * picture.points_a_metre > 2 * LARGEST).all():
                picture.label(duration(loss.seconds), loss.spot, size=8, gap=area**0.5 / 2)
    causes = [look(activity) for activity in in_order({loss.activity for loss in losses})]
    picture.legend([*(key(cause.label, color=cause.colour, markersize=9) for cause in causes), *keys])
    return picture.figure
