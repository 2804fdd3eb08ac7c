"""What one robot sees of its surroundings, as a vector whose size depends on neither the floor nor the team."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.errors import InputError
from caql_ros.world.scenario import Scenario

SIGHT = 1.5  # m: five of a TurtleBot's longest moves, so that two robots head on see each other for over two steps
NEIGHBOURS = 4
_PATCH = 3  # samples of the walls on each side of the robot: the patch is 7 × 7


def local_observation(
    scenario: Scenario,
    positions: ArrayLike,
    goals: ArrayLike,
    robot: int | None = None,
    sight: float = SIGHT,
    neighbours: int = NEIGHBOURS,
) -> np.ndarray:
    """Each robot's goal, near walls and nearest teammates: (..., N, F), or (..., F) for one `robot`.

    `positions` are (..., N, 2) in the map frame, and `goals` broadcast against them. A teammate whose position is NaN
    is not seen. Every entry lies in [−1, 1], and x and y follow the moves E and N. docs/pettingzoo.md gives the layout.
    """
    positions, count = np.asarray(positions, float), len(scenario.robots)
    if positions.shape[-2:] != (count, 2) or np.shape(goals)[-2:] != (count, 2):
        raise InputError(f"positions and goals must end in ({count}, 2), not {positions.shape} and {np.shape(goals)}.")
    if not 0 < sight <= 10 or not 0 <= neighbours < 100:
        raise InputError(f"give a sight above 0 and up to 10 m, and 0 to 99 neighbours, not {sight} and {neighbours}.")
    places = scenario.floor.to_floor(positions)
    to_goal = scenario.floor.to_floor(goals) - places
    distance = np.linalg.norm(to_goal, axis=-1, keepdims=True)
    bound_for = to_goal / np.maximum(distance, sight)  # A goal beyond sight shows only its direction.
    who = np.arange(count) if robot is None else np.array([robot])
    parts = [
        bound_for[..., who, :],
        (distance / (distance + sight))[..., who, :],
        *_walls(scenario, places[..., who, :], scenario.clearances[who], sight),
        _teammates(places, np.nan_to_num(bound_for), who, sight, neighbours),
    ]
    seen = np.concatenate(parts, axis=-1).astype(np.float32)
    return seen if robot is None else seen[..., 0, :]


def _walls(
    scenario: Scenario, places: np.ndarray, clearances: np.ndarray, sight: float
) -> tuple[np.ndarray, np.ndarray]:
    """How far each of N, S, E and W is free, (..., 4), and the distance to a wall on a patch of points, (..., 49)."""
    floor, spacing = scenario.floor.aligned, sight / _PATCH
    starts = np.repeat(places[..., None, :], 4, axis=-2)
    free = floor.reach(starts, np.arange(4), clearances[:, None], sight)
    ticks = spacing * np.arange(-_PATCH, _PATCH + 1)
    patch = places[..., None, :] + np.stack(np.meshgrid(ticks, ticks), -1).reshape(-1, 2)
    return free / sight, floor.distance(patch, spacing) / spacing


def _teammates(places: np.ndarray, bound_for: np.ndarray, who: np.ndarray, sight: float, slots: int) -> np.ndarray:
    """(..., len(who), 5 × slots), nearest first: 1, the offset, and where it is bound. An empty slot is zeros."""
    offsets = places[..., None, :, :] - places[..., who, None, :]
    distances = np.hypot(offsets[..., 0], offsets[..., 1])
    distances[..., np.arange(len(who)), who] = np.inf
    nearest = distances.argsort(axis=-1, kind="stable")[..., :slots, None]  # NaN sorts last.
    in_sight = np.take_along_axis(distances[..., None], nearest, -2) <= sight
    offset, bound = (np.take_along_axis(part, nearest, -2) for part in (offsets, bound_for[..., None, :, :]))
    seen = np.zeros((*distances.shape[:-1], slots, 5))
    seen[..., : nearest.shape[-2], :] = np.where(in_sight, np.concatenate([in_sight, offset / sight, bound], -1), 0)
    return seen.reshape(*distances.shape[:-1], 5 * slots)
