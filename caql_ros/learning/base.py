"""What every learner provides, and how one is found by name."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import ClassVar, NamedTuple

import numpy as np

from caql_ros.errors import InputError
from caql_ros.files import not_one_of
from caql_ros.learning import plugins
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps

LEARNERS = {
    "replay": "caql_ros.learning.replay:Replay",
    "online": "caql_ros.learning.online:Online",
    "phased": "caql_ros.learning.phased:Phased",
}


class Stage(NamedTuple):
    """The game that one robot faces in each of E episodes."""

    members: np.ndarray
    """(E, G): the robots in it. The one that asked is in the same column in every row."""
    q: np.ndarray
    """(E, moves ** G): the value of each joint move, higher being better. The first member's move changes slowest."""


class Learner(ABC):
    """Turns the steps that one robot sees into values of moves. Only `stage` has to be written."""

    shared: ClassVar[bool] = False
    """True if all robots that see the same steps learn the same, so that one process need keep only one copy."""
    interleaved: ClassVar[bool] = False
    """True if training makes a virtual play at every step (Algorithm 1), and not only after learning."""
    parallel: int = 100
    """How many episodes training runs side by side."""
    default_steps: int = 10_000
    """How long training is, unless the user says."""

    def __init__(self, scenario: Scenario, robot: int, rng: np.random.Generator) -> None:
        self.scenario, self.robot, self.rng = scenario, robot, rng
        self.goals = scenario.goals
        self.active = np.ones(len(scenario.robots), bool)

    @abstractmethod
    def stage(self, positions: np.ndarray, robot: int) -> Stage:
        """The values of the moves at `positions` (E, N, 2). Each robot asks once a step."""

    def value(self, positions: np.ndarray, robot: int) -> np.ndarray:
        """(E,): how good `positions` (E, N, 2) are for `robot`. Pictures use it."""
        return self.stage(positions, robot).q.max(1)

    def observe(self, steps: Steps) -> None:  # noqa: B027
        """Take in steps. It runs in the control loop, so leave heavy work to `refit`."""

    def explore(self, positions: np.ndarray, robot: int, rng: np.random.Generator) -> np.ndarray:
        """(E,) moves of the learning policy."""
        return rng.integers(self.scenario.n_moves, size=len(positions))

    @property
    def epsilon(self) -> float | None:
        """ε, for a learner with a schedule of its own; else the scenario's holds."""
        return None

    @property
    def due(self) -> bool:
        """Whether enough is new to call `refit`."""
        return False

    def refit(self) -> None:  # noqa: B027
        """Do the heavy work. A node calls it in a second thread, while the other methods go on."""

    def aim(self, goals: np.ndarray, active: np.ndarray | None = None) -> None:
        """Head for `goals` (N, 2). A robot that is not `active` is an obstacle, and its entry is where it stands."""
        self.goals = np.array(goals, float)
        self.active = np.ones(len(self.goals), bool) if active is None else np.array(active, bool)

    def forget_calls(self) -> None:  # noqa: B027
        """Drop what `stage` remembers of recent calls: new episodes begin."""

    def state(self) -> dict[str, np.ndarray]:
        """All that was learned, for the policy file."""
        return {}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:  # noqa: B027
        """The inverse of `state`."""


def group_size(scenario: Scenario) -> int:
    """How many robots are in one game: a robot and its two nearest neighbours, unless the scenario says."""
    return min(scenario.abap.get("group", 3), len(scenario.robots))


def find_learner(name: str) -> type[Learner]:
    """A built-in or installed learner by its name, or one that the user has allowed as `module:Class`."""
    if name not in LEARNERS and ":" not in name and name not in (others := plugins.installed("learner")):
        raise InputError(f"unknown learner {not_one_of(name, [*LEARNERS, *others])} Name your own as module:Class.")
    found = resolve_name(LEARNERS[name]) if name in LEARNERS else plugins.find(name, "learner")
    if not (isinstance(found, type) and issubclass(found, Learner)):
        raise InputError(f"learner '{name}' is not a subclass of caql_ros.learning.base.Learner.")
    return found
