"""Random goals, and teams of any size."""

from __future__ import annotations

from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from caql_ros.errors import InputError
from caql_ros.world.scenario import Scenario
from caql_ros.world.scenario_file import most_robots
from caql_ros.world.simulator import StepSimulator

_CANDIDATES = 1000  # for one goal. If even 1% of the floor will do, all of them miss once in 23,000 draws.


def new_goal(
    scenario: Scenario, robot: int, position: np.ndarray, goals: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """A uniform place that `robot` can reach and is not at, where it fits beside the others' `goals` (N, 2).

    A goal that is NaN is not dealt yet.
    """
    space, floor = scenario.free_space(robot), scenario.floor
    region = int(space.region_of(floor.to_floor(scenario.goals[robot])))
    others, needed = (np.delete(part, robot, 0) for part in (goals, scenario.clearances + scenario.clearances[robot]))
    for spot in floor.to_map(space.sample(region, _CANDIDATES, rng)):
        if not scenario.at_goal(position, spot) and not (np.linalg.norm(others - spot, axis=1) < needed).any():
            return spot
    raise InputError(f"{scenario.name}: the floor is too crowded for random goals. Use fewer robots.")


def with_team_of(scenario: Scenario, count: int) -> Scenario:
    """The scenario's floor with `count` robots, of its own robots' kinds in turn. Their places are always the same."""
    if scenario.is_points:
        raise InputError(f"{scenario.name}: the paper's points come in twos. Leave out `robots`.")
    if count not in range(1, most_robots() + 1):
        raise InputError(f"robots must be a whole number from 1 to {most_robots()}, not {count}.")
    kinds = enumerate(islice(cycle(scenario.robots), int(count)), 1)
    team = replace(scenario, robots=tuple(replace(like, name=f"robot{k}", stations=(), ros={}) for k, like in kinds))
    starts, goals = StepSimulator(team, np.random.default_rng(0)).random_starts(2)
    placed = (replace(robot, start=(x, y)) for robot, (x, y) in zip(team.robots, starts.tolist(), strict=True))
    return replace(team, robots=tuple(placed)).with_goals(goals)
