"""The things of a rehearsal as time goes by: which boxes stand, and where the people are."""

from __future__ import annotations

from functools import partial

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.simulation.people import Walker
from caql_ros.world.floor import box_distance
from caql_ros.world.rehearsal import Door
from caql_ros.world.scenario import Scenario

COURTESY = 0.2
"""Metres from a robot's edge within which no person steps and no door shuts.

At 0.3 m/s, a robot needs 0.11 m to see a thing in its next scan and stop. So a contact with a prop is its own fault.
"""
RANDOM_SPELL = 30.0  # Seconds for which a random door stays as it is, unless it has `every`.


class Props:
    """It needs only the time and the robots' places, so any simulator can move its own models by it.

    Attributes
    ----------
    all_boxes : (K, 4) the rehearsal's boxes, then its doors.
    present : (K,) which of them stand now.
    slow_floor : (S, 4).
    kinds : "box", "door" or "person" for each column of `gaps`.
    """

    def __init__(self, scenario: Scenario, seed: int = 0) -> None:
        rehearsal = scenario.rehearsal
        self._floor, self._robot_radii, self._doors, self._seed = scenario.floor, scenario.radii, rehearsal.doors, seed
        self._walkers = [
            Walker(person, scenario.floor, np.random.default_rng([seed, 11, number]))
            for number, person in enumerate(rehearsal.people)
        ]
        self._now, self._patches = 0.0, rehearsal.slow_floor
        self._touching: np.ndarray = np.zeros(1, bool)
        self._draws: dict[int, tuple[int, float]] = {}  # For each random door, the latest spell and its draw.
        self.people_radii = np.array([person.radius for person in rehearsal.people])
        self.slow_floor = np.array([patch.box for patch in rehearsal.slow_floor]).reshape(-1, 4)
        self.kinds = ["box"] * len(rehearsal.boxes) + ["door"] * len(self._doors) + ["person"] * len(self._walkers)
        self.all_boxes = np.array([*rehearsal.boxes, *(door.box for door in self._doors)], float).reshape(-1, 4)
        self.present = np.array([True] * len(rehearsal.boxes) + self._due_to_be_shut(), bool)

    def __bool__(self) -> bool:
        """Whether there is anything on the floor."""
        return bool(self.kinds or self._patches)

    @property
    def boxes(self) -> np.ndarray:
        """(B, 4): the boxes, and the doors that are shut."""
        return self.all_boxes[self.present]

    @property
    def people(self) -> np.ndarray:
        """(P, 2)."""
        return np.array([walker.position for walker in self._walkers]).reshape(-1, 2)

    @property
    def discs(self) -> np.ndarray:
        """(P, 3): each person's x, y and radius."""
        return np.column_stack([self.people, self.people_radii])

    def step(self, now: float, robots: np.ndarray) -> None:
        """Go on to the time `now`, with the robots at `robots` (N, 2)."""
        seconds, self._now = now - self._now, now
        for number, due in enumerate(self._due_to_be_shut(), len(self.all_boxes) - len(self._doors)):
            self.present[number] = due and (self.present[number] or self._is_clear(number, robots))
        for walker in self._walkers:
            walker.step(now, seconds, partial(self._room, robots))

    def gaps(self, robots: np.ndarray) -> np.ndarray:
        """(N, K + P): metres from each robot's edge to each box, door and person; `inf` to a door that is open."""
        to_boxes = np.where(self.present, box_distance(robots, self.all_boxes), np.inf)
        to_people = np.linalg.norm(robots[:, None] - self.people, axis=-1) - self.people_radii
        return np.hstack([to_boxes, to_people]) - self._robot_radii[:, None]

    def new_contacts(self, robots: np.ndarray) -> list[tuple[int, str]]:
        """Each robot that has come to touch a prop since the last call, with the prop's kind."""
        if not self.kinds:
            return []
        before, self._touching = self._touching, self.gaps(robots) < 0
        return [(robot, self.kinds[prop]) for robot, prop in np.argwhere(self._touching & ~before).tolist()]

    def speed_factor(self, pose: Pose) -> float:
        """The share of its speed that a base makes here."""
        factor = 1.0
        for patch in self._patches:
            if patch.box[0] <= pose[0] <= patch.box[2] and patch.box[1] <= pose[1] <= patch.box[3]:
                factor = min(factor, patch.factor)
        return factor

    def _due_to_be_shut(self) -> list[bool]:
        return [self._is_due(number, door) for number, door in enumerate(self._doors)]

    def _is_due(self, number: int, door: Door) -> bool:
        if isinstance(door.shut, tuple):
            moment = self._now % door.every if door.every else self._now
            return any(begin <= moment < end for begin, end in door.shut)
        # The draw depends on the seed and the time alone, so teams that are compared meet the same doors.
        spell = int(self._now // (door.every or RANDOM_SPELL))
        if number not in self._draws or self._draws[number][0] != spell:
            self._draws[number] = spell, np.random.default_rng([self._seed, 12, number, spell]).random()
        return self._draws[number][1] < door.shut

    def _is_clear(self, number: int, robots: np.ndarray) -> bool:
        needed = np.r_[self._robot_radii + COURTESY, self.people_radii]
        return bool((box_distance(np.vstack([robots, self.people]), self.all_boxes[[number]])[:, 0] >= needed).all())

    def _room(self, robots: np.ndarray, points: np.ndarray) -> np.ndarray:
        to_robots = np.linalg.norm(points[:, None] - robots, axis=-1) - self._robot_radii - COURTESY
        return np.column_stack([to_robots, box_distance(points, self.boxes), self._floor.distance(points)]).min(1)
