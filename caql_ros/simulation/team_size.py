"""The same floor with more robots, or fewer."""

from __future__ import annotations

import itertools
from dataclasses import replace

import numpy as np

from caql_ros.errors import InputError
from caql_ros.jobs.endless import EndlessGoals
from caql_ros.simulation.props import Props
from caql_ros.world.floor import box_distance
from caql_ros.world.scenario import Scenario

MAX_ROBOTS = 100  # As in a scenario file.
TRIES = 200  # Places drawn for one robot, before the floor counts as full.


def with_robots(scenario: Scenario, count: int, seed: int = 0) -> Scenario:
    """The first `count` robots. Where there are too few, idle copies of them are added at random places."""
    if not 1 <= count <= MAX_ROBOTS:
        raise InputError(f"a team has 1 to {MAX_ROBOTS} robots, not {count}.")
    robots = list(scenario.robots[:count])
    names = (name for number in itertools.count(len(robots) + 1) if (name := f"robot{number}") not in scenario.names)
    for original in itertools.islice(itertools.cycle(scenario.robots), count - len(robots)):
        robots.append(replace(original, name=next(names), idle=True, stations=(), home=None, place_names=(), ros={}))
    team = replace(scenario, robots=tuple(robots))
    places, props = EndlessGoals(team, seed + 1), Props(team)  # Another seed than the run's, whose goals are these.
    for index in range(len(scenario.robots), count):
        taken = np.vstack([[(*robot.start, robot.clearance) for robot in robots[:index]], props.discs])
        for _ in range(TRIES):
            job = places.next_job(index)
            if job and _room(job.stops[0].place.point, taken, props.all_boxes) >= robots[index].clearance:
                robots[index] = replace(robots[index], start=job.stops[0].place.point, goal=job.stops[0].place.point)
                break
        else:
            raise InputError(f"{scenario.name}: room was found for {index} robots, not {count}. Ask for fewer.")
    return replace(team, robots=tuple(robots))


def _room(point: tuple[float, float], discs: np.ndarray, boxes: np.ndarray) -> float:
    to_discs = np.linalg.norm(discs[:, :2] - point, axis=1) - discs[:, 2]
    return float(np.r_[to_discs, box_distance(np.array([point]), boxes)[0]].min())
