"""A whole comparison: checked first, then run as independent jobs."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from joblib import delayed

from caql_ros.comparison.coordinators import use_coordinator
from caql_ros.comparison.trials import NO_LEARNING, Point, driven, trained
from caql_ros.errors import InputError
from caql_ros.files import not_one_of
from caql_ros.learning import plugins
from caql_ros.learning.base import find_learner
from caql_ros.learning.model_free import ONLY_TWO, ModelFree
from caql_ros.parallel import run_jobs
from caql_ros.pilot.policy import DEFAULT_LEARNER
from caql_ros.team.agent import COORDINATORS
from caql_ros.team.team import Team
from caql_ros.world.scenario import Scenario


@dataclass(frozen=True)
class Comparison:
    """Every learner with every coordinator, on every scenario and seed."""

    scenarios: Sequence[Scenario]
    learners: Sequence[str] = (DEFAULT_LEARNER,)
    coordinators: Sequence[str] = ("abap",)
    seeds: Sequence[int] = range(5)
    steps: Sequence[int] = (100, 1000, 10_000)
    """A new team is trained on each of these, and tested for so many `episodes`."""
    episodes: int = 100
    minutes: float | None = None
    """If given, Pilots drive to endless goals for this long instead."""

    def __post_init__(self) -> None:
        names = [scenario.name for scenario in self.scenarios]
        listed: dict[str, Sequence[Any]] = {"scenario": names, "learner": self.learners, "seed": self.seeds}
        for what, values in (listed | {"coordinator": self.coordinators, "number of steps": self.steps}).items():
            if isinstance(values, str) or not len(values):
                raise InputError(f"give a list with at least one {what}.")
            if len(set(values)) < len(values):
                raise InputError(f"a {what} is given twice, or two have one name: {', '.join(map(str, values))}.")
        if min(self.steps) < 0 or min(self.seeds) < 0 or self.episodes < 1:
            raise InputError("steps and seeds are 0 or more, and episodes 1 or more.")
        plugins.allow_code(*(name for name in (*self.learners, *self.coordinators) if ":" in name))
        if self.minutes is None:
            self._check_trained()
        else:
            self._check_driven(self.minutes)

    def work(self) -> list[Any]:
        """The jobs, for joblib."""
        cases = itertools.product(self.scenarios, self.learners, self.seeds)
        job, names = delayed(_in_worker), plugins.allowed()
        if self.minutes is None:
            return [
                job(names, trained, scenario, learner, self.coordinators, seed, steps, self.episodes)
                for (scenario, learner, seed), steps in itertools.product(cases, sorted(self.steps))
            ]
        return [
            job(names, driven, scenario, learner, coordinator, seed, self.minutes)
            for (scenario, learner, seed), coordinator in itertools.product(cases, self.coordinators)
        ]

    def run(self, jobs: int = -1, progress: Callable[[int], object] = lambda _: None) -> list[Point]:
        """Run on joblib's active backend. The points do not depend on how many `jobs` run at once."""
        return [point for points in run_jobs(self.work(), jobs, progress) for point in points]

    def _check_trained(self) -> None:
        if NO_LEARNING in self.learners:
            raise InputError(f"the learner `{NO_LEARNING}` is for --minutes. For an untrained team, give --steps 0.")
        for scenario, learner in itertools.product(self.scenarios, self.learners):
            agent = Team.untrained(scenario, learner).agents[0]
            for coordinator in self.coordinators:
                use_coordinator(agent, coordinator)

    def _check_driven(self, minutes: float) -> None:
        if not 0 < minutes < math.inf:
            raise InputError(f"a run lasts more than 0 minutes, and has an end: not {minutes}.")
        for scenario in self.scenarios:
            if scenario.is_points:
                raise InputError(f"{scenario.name}: the paper's points have no body to drive. Leave out --minutes.")
        for name in self.coordinators:
            if name not in COORDINATORS:
                raise InputError(
                    f"--minutes takes only a built-in coordinator, not {not_one_of(name, COORDINATORS)} "
                    "Your own works only in the step simulator: leave out --minutes."
                )
        if any(name != NO_LEARNING and issubclass(find_learner(name), ModelFree) for name in self.learners):
            raise InputError(f"--minutes deals random goals, but {ONLY_TWO}")


def _in_worker(allowed: list[str], trial: Callable[..., list[Point]], *arguments: Any) -> list[Point]:
    """A worker is another process, which has not been told what outside code the user allows."""
    plugins.allow_code(*allowed)
    return trial(*arguments)
