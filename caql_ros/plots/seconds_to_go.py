"""A Pilot's values when it is alone: its seconds to go from everywhere, and its best moves."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from caql_ros import palette
from caql_ros.plots.floor import FloorPicture
from caql_ros.plots.values import sample_grid
from caql_ros.values.solo import Costs
from caql_ros.values.travel import travel_of
from caql_ros.world.plane import to_rows
from caql_ros.world.scenario import Scenario

REACH = 1.5  # Lane widths from a place within which the floor takes its colour.
SAMPLES = 200  # Along the floor's longer side.


def seconds_figure(scenario: Scenario, robot: str) -> Figure:
    """Seconds to the robot's goal as colour, for a robot that faces the right way, and the best moves as arrows."""
    index = scenario.index(robot)
    costs = Costs(travel_of(scenario, index))
    lanes, values = costs.travel.lanes, costs.values(complex(*scenario.goals[index]))
    q = costs.array + values.array
    by_q = np.argsort(q)
    places, first = np.unique(lanes.tails[by_q], return_index=True)
    best = by_q[first]
    seconds = np.full(len(lanes.places) + 1, np.inf)  # The last is for floor that is near no place.
    seconds[places] = q[best]
    exits = list(values.exits)
    seconds[exits] = np.abs(lanes.places[exits] - values.goal) / costs.travel.speed
    best = best[np.isfinite(q[best]) & ~np.isin(places, exits)]

    picture = FloorPicture(scenario, f"{robot}: seconds to its goal, and best moves")
    grid = sample_grid(scenario.floor, SAMPLES)
    shown = np.ma.masked_invalid(seconds[lanes.place_tree.query(grid, distance_upper_bound=REACH * lanes.width)[1]])
    mesh = picture.axes.pcolormesh(*grid.transpose(2, 0, 1), shown, shading="nearest", cmap="summer_r")
    picture.colour_bar(mesh, "seconds to go, alone and by the floor plan")
    picture.arrows(to_rows(lanes.places[lanes.tails[best]]), to_rows(lanes.vectors[best]), palette.INK)
    picture.goals(scenario.goals[[index]], [index])
    return picture.figure
