"""What one robot has learned: its value and its best moves everywhere, with its teammates held in place."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from caql_ros import palette
from caql_ros.errors import InputError
from caql_ros.plots.floor import FloorPicture
from caql_ros.team.team import Team
from caql_ros.world.floor import WAIT, Floor
from caql_ros.world.scenario import Scenario

SAMPLES = 96  # Along the floor's longer side.
ARROW_EVERY = 5  # Samples, along each axis.
_TIE = 1e-6  # Values that differ by less are equal but for rounding.


class ValueMap(NamedTuple):
    """A grid of places, (R, C) in the floor's frame."""

    places: np.ndarray
    """(R, C, 2), in the map frame."""
    values: np.ndarray
    """(R, C): the value of being there. NaN where the robot cannot stand."""
    best: np.ndarray
    """(R, C, moves): whether each move is part of a best joint move."""
    team: np.ndarray
    """(N, 2): where the teammates are held."""


def value_map(team: Team, robot: str, teammates: Mapping[str, ArrayLike] | None = None) -> ValueMap:
    """Ask the robot's own learner. A teammate that is not given a position stands at its start."""
    scenario = team.scenario
    index, held = scenario.index(robot), scenario.starts.copy()
    for name, place in (teammates or {}).items():
        if name == robot:
            raise InputError(f"the map is {robot}'s own, so it covers all its positions. Place a teammate instead.")
        scenario.check_spot(scenario.index(name), place, "position")
        held[scenario.index(name)] = place
    places = sample_grid(scenario.floor)
    free = _can_stand(scenario, index, places, held)
    values, best = np.full(free.shape, np.nan), np.zeros((*free.shape, scenario.n_moves), bool)
    learner = team.agents[index].learner
    learner.forget_calls()
    for row in np.flatnonzero(free.any(1)):  # A row at a time, which bounds a large team's memory.
        positions = np.tile(held, (free[row].sum(), 1, 1))
        positions[:, index] = places[row, free[row]]
        stage = learner.stage(positions, index)
        seat = stage.members[0].tolist().index(index)
        own = stage.q.reshape(len(positions), scenario.n_moves**seat, scenario.n_moves, -1).max((1, 3))
        best[row, free[row]] = own >= own.max(1, keepdims=True) - _TIE
        values[row, free[row]] = learner.value(positions, index)
        learner.forget_calls()
    return ValueMap(places, values, best, held)


def sample_grid(floor: Floor, samples: int = SAMPLES) -> np.ndarray:
    """(R, C, 2): evenly spaced points of the floor, `samples` along its longer side, in the map frame."""
    low, size = floor.bounds[:2], floor.bounds[2:] - floor.bounds[:2]
    counts = np.ceil(size / max(size) * samples).astype(int)
    axes = [low[axis] + (np.arange(counts[axis]) + 0.5) * size[axis] / counts[axis] for axis in (0, 1)]
    return floor.to_map(np.stack(np.meshgrid(*axes), -1))


def _can_stand(scenario: Scenario, robot: int, places: np.ndarray, team: np.ndarray) -> np.ndarray:
    """Clear of the walls and the teammates, and connected to the robot's start."""
    floor, clearance = scenario.floor, scenario.clearances[robot]
    apart = np.linalg.norm(places[..., None, :] - team, axis=-1) >= clearance + scenario.clearances
    free = np.delete(apart, robot, -1).all(-1) & (floor.distance(places, max(1.0, 2 * clearance)) > clearance)
    regions = scenario.free_space(robot).region_of(floor.to_floor(np.vstack([scenario.starts[robot], places[free]])))
    free[free] = regions[1:] == regions[0]
    return free


def value_figure(team: Team, robot: str, teammates: Mapping[str, ArrayLike] | None = None) -> Figure:
    """The value as colour, and the best moves as arrows; a dot is `wait`."""
    scenario, found = team.scenario, value_map(team, robot, teammates)
    index = scenario.index(robot)
    picture = FloorPicture(scenario, f"{robot}: value and best moves, with teammates as drawn")
    values = np.ma.masked_invalid(found.values)
    mesh = picture.axes.pcolormesh(*found.places.transpose(2, 0, 1), values, shading="nearest", cmap="summer")
    picture.colour_bar(mesh, "value (higher is better)")
    sparse = (slice(ARROW_EVERY // 2, None, ARROW_EVERY),) * 2
    places, best = found.places[sparse], found.best[sparse]
    for move in range(WAIT):
        picture.arrows(places[best[..., move]], scenario.floor.directions[move], palette.INK, pivot="tail")
    picture.axes.plot(*places[best[..., WAIT:].any(-1)].T, ".", color=palette.INK, markersize=4, zorder=4)
    picture.goals(scenario.goals[[index]], [index])
    others = [other for other in range(len(found.team)) if other != index]
    picture.robots(found.team[others], others)
    return picture.figure
