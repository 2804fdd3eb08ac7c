"""People who walk about, and who keep clear of robots as real ones do."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from caql_ros.world.floor import Floor
from caql_ros.world.rehearsal import Person

PATIENCE = 3.0  # Seconds without coming nearer, after which a person turns back.
STROLL = 5.0  # m: the longest straight walk of someone who wanders.
_SWERVES = np.radians([0, -45, 45, -90, 90])  # Tried in turn: straight on, else round the right, else round the left.


class Walker:
    """One person's walk. `position` is (2,)."""

    def __init__(self, person: Person, floor: Floor, rng: np.random.Generator) -> None:
        self.person, self._floor, self._rng = person, floor, rng
        self.position = np.array(person.path[0], float)
        self._point, self._direction = 0, 1  # The point of the path that is walked to, and the way along the path.
        self._rests_until = self._gained_at = 0.0
        self._nearest = math.inf  # The least distance to the target so far, which was gained at `_gained_at`.
        self._set_off(0.0)

    def step(self, now: float, seconds: float, room: Callable[[np.ndarray], np.ndarray]) -> None:
        """Walk on. `room` gives the metres from points (K, 2) to the nearest thing that a person keeps clear of."""
        if now < self._rests_until:
            return
        offset = self._target - self.position
        left, stride = math.hypot(*offset), self.person.speed * seconds
        if left < self._nearest - stride / 2:
            self._nearest, self._gained_at = left, now
        if left <= stride:
            self._set_off(now + self.person.pause)
        elif now - self._gained_at > PATIENCE:
            self._direction = -self._direction
            self._set_off(now)
        else:
            angles = math.atan2(offset[1], offset[0]) + _SWERVES
            steps = self.position + stride * np.column_stack([np.cos(angles), np.sin(angles)])
            rooms = room(np.vstack([self.position, steps]))
            # Someone whom a robot has come too near may still step away from it.
            allowed = rooms[1:] >= min(self.person.radius, rooms[0])
            if allowed.any():
                self.position = steps[allowed.argmax()]

    def _set_off(self, when: float) -> None:
        path = self.person.path
        if len(path) == 1:
            self._target = self._somewhere_in_sight()
        else:
            if not 0 <= self._point + self._direction < len(path):
                self._direction = -self._direction
            self._point += self._direction
            self._target = np.array(path[self._point], float)
        self._rests_until = self._gained_at = when
        self._nearest = math.inf

    def _somewhere_in_sight(self) -> np.ndarray:
        """The end of the longest of a few random straight walks, which favours open floor and doorways."""
        angles = self._rng.uniform(0, math.tau, 4)
        lengths = self._floor.ray(self.position, angles, STROLL)
        angle, length = angles[lengths.argmax()], max(lengths.max() - 2 * self.person.radius, 0)
        return self.position + length * np.array([math.cos(angle), math.sin(angle)])
