"""A Pilot's values when no teammate is near: its seconds to go from everywhere, and its best moves."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from caql_ros import palette
from caql_ros.plots.floor import FloorPicture
from caql_ros.plots.values import sample_grid
from caql_ros.values.solo import Costs, Values
from caql_ros.values.travel import travel_of
from caql_ros.world.plane import to_rows
from caql_ros.world.scenario import Scenario

REACH = 1.5  # Lane widths from a place within which the floor takes its colour.
SAMPLES = 200  # Along the floor's longer side.


def first_moves(values: Values) -> np.ndarray:
    """The move that a Pilot sets off on from each place with a way to the goal, if it may face as it likes."""
    lanes, q = values.travel.lanes, np.add(values.cost, values.to_go)
    by_q = np.argsort(q)
    places, first = np.unique(lanes.tails[by_q], return_index=True)
    best = by_q[first]
    return best[np.isfinite(q[best]) & ~np.isin(places, list(values.exits))]


def seconds_from(values: Values, moves: np.ndarray) -> list[float]:
    """The time from the start of each of `moves` to the goal, along the best moves.

    V holds charges that take no time, such as that for keeping left. So it picks the route, but is not its time.
    """
    lanes, known = values.travel.lanes, dict[int, float]()
    for move in moves.tolist():
        route = []
        while move not in known:
            if onward := values.best_onward(move):
                route.append((move, onward[1]))
                move = onward[0]
            else:
                known[move] = values.seconds[move] + values.finish(lanes.point[lanes.head[move]], lanes.bearing[move])
        for earlier, turning in reversed(route):
            known[earlier] = values.seconds[earlier] + turning + known[move]
            move = earlier
    return [known[move] for move in moves.tolist()]


def seconds_figure(scenario: Scenario, robot: str) -> Figure:
    """Seconds to the robot's goal as colour, for a robot that faces the right way, and the best moves as arrows."""
    index = scenario.index(robot)
    values = Costs(travel_of(scenario, index)).values(complex(*scenario.goals[index]))
    lanes, best, exits = values.travel.lanes, first_moves(values), list(values.exits)
    seconds = np.full(len(lanes.places) + 1, np.inf)  # The last is for floor that is near no place.
    seconds[lanes.tails[best]] = seconds_from(values, best)
    seconds[exits] = np.abs(lanes.places[exits] - values.goal) / values.travel.speed

    picture = FloorPicture(scenario, f"{robot}: seconds to its goal, and best moves")
    grid = sample_grid(scenario.floor, SAMPLES)
    shown = np.ma.masked_invalid(seconds[lanes.place_tree.query(grid, distance_upper_bound=REACH * lanes.width)[1]])
    mesh = picture.axes.pcolormesh(*grid.transpose(2, 0, 1), shown, shading="nearest", cmap="summer_r")
    picture.colour_bar(mesh, "seconds to go by the floor plan, if no teammate is in the way")
    picture.arrows(to_rows(lanes.places[lanes.tails[best]]), to_rows(lanes.vectors[best]), palette.INK)
    picture.goals(scenario.goals[[index]], [index])
    return picture.figure
