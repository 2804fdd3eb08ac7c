"""The step simulator: whole moves, for a batch of episodes at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from caql_ros.errors import InputError
from caql_ros.world.clearance import conflict
from caql_ros.world.floor import UNIT
from caql_ros.world.rewards import judge
from caql_ros.world.scenario import Scenario

_CHUNK = 8192  # robots moved at a time, so that the work stays in the processor's cache
_TRIES = 300  # Draws of one robot's start, before the floor is taken to be too crowded.


class Outcome(NamedTuple):
    """What one step did to E episodes of N robots. Nothing is restarted: that is for the caller."""

    after: np.ndarray
    """(E, N, 2) positions."""
    reward: np.ndarray
    cut: np.ndarray
    """(E, N): discs that a conflict stopped."""
    crashed: np.ndarray
    home: np.ndarray


class StepSimulator:
    """Moves each robot a random length, as far as the walls allow. Discs whose paths conflict both stay put."""

    def __init__(self, scenario: Scenario, rng: np.random.Generator) -> None:
        self.scenario, self.rng = scenario, rng
        self._shortest, self._longest = np.array([robot.step for robot in scenario.robots]).T
        self._pairs = np.triu_indices(len(scenario.robots), 1)
        self._spare = [np.empty((0, 2))] * len(scenario.robots)

    def random_starts(self, episodes: int) -> np.ndarray:
        """(E, N, 2): each robot uniform over the floor connected to its goal; discs clear of each other."""
        scenario = self.scenario
        starts = np.empty((episodes, len(scenario.robots), 2))
        for robot, clearance in enumerate(scenario.clearances):
            todo = np.arange(episodes)
            for _ in range(_TRIES):
                starts[todo, robot] = self._draw(robot, len(todo))
                gaps = np.linalg.norm(starts[todo, :robot] - starts[todo, robot, None], axis=-1)
                todo = todo[(gaps < clearance + scenario.clearances[:robot]).any(1)]
                if not len(todo):
                    break
            else:
                raise InputError(f"{scenario.name}: the floor is too crowded for random starts. Use fewer robots.")
        return scenario.floor.to_map(starts)

    def step(self, positions: np.ndarray, moves: np.ndarray) -> Outcome:
        """Play `moves` (E, N) from `positions` (E, N, 2)."""
        size = _CHUNK // moves.shape[1]
        if len(moves) > size:
            parts = [self.step(positions[i : i + size], moves[i : i + size]) for i in range(0, len(moves), size)]
            return Outcome(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
        scenario = self.scenario
        before = scenario.floor.to_floor(positions)
        after = self.drive(before, moves)
        cut = np.zeros(moves.shape, bool)
        if not scenario.is_points:
            episode, j, k = self._conflicts(before, after)
            cut[episode, j] = cut[episode, k] = True
            cut &= (after != before).any(-1) if len(episode) else False  # One that stood still had no move to cut.
            after[cut] = before[cut]
        after = scenario.floor.to_map(after)
        reward, crashed, home = judge(scenario, after, cut)
        return Outcome(after, reward, cut, crashed, home)

    def drive(self, before: np.ndarray, moves: np.ndarray) -> np.ndarray:
        """Where each robot would end if it were alone, in the floor's frame. Override it to try other motion."""
        lengths = self._shortest + (self._longest - self._shortest) * self.rng.random(moves.shape)
        clearances = self.scenario.clearances
        clearance = clearances[0] if (clearances == clearances[0]).all() else clearances
        driven = self.scenario.floor.aligned.reach(before, moves, clearance, lengths, clear=True)
        return before + UNIT.take(moves, axis=0) * driven[..., None]

    def _conflicts(self, before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The episode and the two robots of every conflict."""
        j, k = self._pairs
        apart = self.scenario.clearances[j] + self.scenario.clearances[k]
        offset = np.abs(before.take(j, axis=1) - before.take(k, axis=1))
        episode, pair = np.nonzero(np.maximum(offset[..., 0], offset[..., 1]) < apart + 2 * self._longest.max())
        j, k = j[pair], k[pair]
        hit = conflict(before[episode, j], after[episode, j], before[episode, k], after[episode, k], apart[pair])
        return episode[hit], j[hit], k[hit]

    def _draw(self, robot: int, count: int) -> np.ndarray:
        """Uniform places for one robot, drawn ahead because a call costs as much as a thousand places."""
        if len(self._spare[robot]) < count:
            space = self.scenario.free_space(robot)
            region = int(space.region_of(self.scenario.floor.to_floor(self.scenario.goals[robot])))
            self._spare[robot] = space.sample(region, count + 4096, self.rng)
        drawn, self._spare[robot] = np.split(self._spare[robot], [count])
        return drawn
