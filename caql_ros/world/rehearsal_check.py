"""Refusing a rehearsal that cannot be played."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from caql_ros.errors import InputError
from caql_ros.world.floor import as_box, box_distance
from caql_ros.world.rehearsal import Door, Person, Rehearsal
from caql_ros.world.scenario import Scenario


def check_rehearsal(scenario: Scenario) -> None:
    """Raise an `InputError` that names the entry, where one is malformed or the run would begin with a contact."""
    rehearsal = scenario.rehearsal
    if scenario.is_points and rehearsal != Rehearsal():
        raise InputError("rehearsal: the paper's `point` robots have no body or sensor to rehearse with. Leave it out.")
    solid = {f"boxes[{number}]": box for number, box in enumerate(rehearsal.boxes)}
    solid |= {f"doors[{number}].box": door.box for number, door in enumerate(rehearsal.doors)}
    slow = {f"slow_floor[{number}].box": patch.box for number, patch in enumerate(rehearsal.slow_floor)}
    for key, box in (solid | slow).items():
        if not scenario.floor.overlaps(as_box(box, f"rehearsal.{key}")):
            raise InputError(f"rehearsal.{key} is outside the floor. Give it in metres, in the map's frame.")
    for key, box in solid.items():
        _check_clear_of_starts(scenario, box_distance(scenario.starts, np.array([box]))[:, 0], f"rehearsal.{key}")
    for number, door in enumerate(rehearsal.doors):
        _check_schedule(door, f"rehearsal.doors[{number}].shut")
    for number, person in enumerate(rehearsal.people):
        _check_path(scenario, person, f"rehearsal.people[{number}].path")
        for key, box in solid.items():
            if box_distance(np.array(person.path[:1]), np.array([box])).item() < person.radius:
                raise InputError(f"rehearsal.people[{number}].path begins in {key}. Move one of them.")


def _check_clear_of_starts(scenario: Scenario, distances: np.ndarray, key: str) -> None:
    for index in np.flatnonzero(distances < scenario.clearances):
        raise InputError(f"{key} is on the start of {scenario.names[index]}. Move one of them.")


def _check_schedule(door: Door, key: str) -> None:
    for begin, end in door.shut if isinstance(door.shut, tuple) else ():
        if begin >= end:
            raise InputError(f"{key}: [{begin:g}, {end:g}] does not end after it begins. Give [from, until].")
        if door.every and end > door.every:
            raise InputError(f"{key}: [{begin:g}, {end:g}] ends after `every`, which is when the spans begin again.")


def _check_path(scenario: Scenario, person: Person, key: str) -> None:
    for point in person.path:
        if scenario.floor.distance(point) < person.radius:
            raise InputError(
                f"{key}: ({point[0]:g}, {point[1]:g}) is off the free floor, or within {person.radius:g} m of a wall. "
                "Move it."
            )
    for a, b in pairwise(person.path):
        length = math.dist(a, b)
        if scenario.floor.ray(a, math.atan2(b[1] - a[1], b[0] - a[0]), length) < length:
            raise InputError(
                f"{key}: a wall is between ({a[0]:g}, {a[1]:g}) and ({b[0]:g}, {b[1]:g}). Add a point that leads round."
            )
    _check_clear_of_starts(scenario, np.linalg.norm(scenario.starts - person.path[0], axis=1) - person.radius, key)
