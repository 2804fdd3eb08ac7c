"""One robot's mind: a learner, a coordinator and a random generator."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from caql_ros.coordination.abap import Abap, AbapSettings, Coordinator
from caql_ros.coordination.baselines import Central, Uncoordinated
from caql_ros.coordination.history import History
from caql_ros.coordination.virtual_game import VirtualGame
from caql_ros.errors import InputError
from caql_ros.files import not_one_of
from caql_ros.learning.base import Learner, group_size
from caql_ros.learning.plugins import find
from caql_ros.learning.set_indices import SetIndices
from caql_ros.world.floor import WAIT
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps

COORDINATORS = ("abap", "central", "uncoordinated")
DISC_RADIUS = 0.3
"""Metres. A past play from further off than about a TurtleBot's longest move says little about this state."""


class Decision(NamedTuple):
    """One robot's choice in each of E episodes."""

    move: np.ndarray
    """(E,): the move to drive."""
    play: np.ndarray
    """(E,): the coordinator's choice. It differs from `move` only while exploring."""
    game: VirtualGame


def abap_settings(scenario: Scenario) -> AbapSettings:
    """The scenario's `abap` keys over the defaults, which keep m ≥ K (N + 2) for the N robots of a group."""
    keys = {"radius": None if scenario.is_points else DISC_RADIUS, **scenario.abap}
    keys.pop("group", None)
    if keys.pop("compare", "positions") == "sets":
        keys["quantizer"] = SetIndices(scenario)
    keys.setdefault("neighbours", keys.get("sample", AbapSettings.sample) * (group_size(scenario) + 2))
    if "similarity" in keys:
        keys["similarity"] = find(keys["similarity"], "abap.similarity")
    return AbapSettings(**keys)


class Agent:
    """Decides for robot `index` from the shared poses alone."""

    def __init__(self, index: int, learner: Learner, history: History, rng: np.random.Generator) -> None:
        self.index, self.learner, self.history, self.rng = index, learner, history, rng
        self.scenario = learner.scenario
        self.settings = abap_settings(self.scenario)
        self.coordinator: Coordinator = Abap(self.settings, history)
        self.steps = 0
        """How many steps it has learned from."""

    def use(self, coordinator: str) -> None:
        """Switch to one of `COORDINATORS`."""
        if coordinator not in COORDINATORS:
            raise InputError(f"unknown coordinator {not_one_of(coordinator, COORDINATORS)}")
        choices: list[Coordinator] = [Abap(self.settings, self.history), Central(), Uncoordinated()]
        self.coordinator = choices[COORDINATORS.index(coordinator)]

    def decide(self, positions: np.ndarray, explore: bool = False) -> Decision:
        """Choose from positions (E, N, 2). With `explore` the learning policy drives, and the play is virtual."""
        learner = self.learner
        if not learner.active.all():
            positions = np.where(learner.active[:, None], positions, learner.goals)
        stage = learner.stage(positions, self.index)
        if stage.q.shape != (shape := (len(positions), self.scenario.n_moves ** stage.members.shape[1])):
            raise InputError(
                f"{type(learner).__name__}.stage gave q of the shape {stage.q.shape}, and not {shape}. "
                f"Give a row an episode, and a column for each joint move: a robot has {self.scenario.n_moves} moves."
            )
        epsilon = self.settings.epsilon if learner.epsilon is None else learner.epsilon
        seat = stage.members[0].tolist().index(self.index)
        game = VirtualGame(stage.q, stage.members, seat, self.scenario.n_moves, epsilon)
        play = self.coordinator.choose(game, self._states(positions), self.rng)
        move = learner.explore(positions, self.index, self.rng) if explore else play
        return Decision(move if learner.active[self.index] else np.full_like(move, WAIT), play, game)

    def observe(self, steps: Steps) -> None:
        """Learn from finished steps: how robots move, and what each one played."""
        self.learner.observe(steps)
        self.remember(steps.before, steps.plays)
        self.steps += len(steps.moves)

    def remember(self, positions: np.ndarray, plays: np.ndarray) -> None:
        """Add plays (T, N) at positions (T, N, 2) to the history."""
        self.history.record(self._states(np.where(np.isfinite(positions), positions, self.learner.goals)), plays)

    def _states(self, positions: np.ndarray) -> np.ndarray:
        """Positions beside goals: a place means something else on the way back."""
        states = np.empty((*positions.shape[:2], 4))
        states[..., :2], states[..., 2:] = positions, self.learner.goals
        return states
