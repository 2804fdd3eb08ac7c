"""A simulated run's Pilots: what they start from, what they report, and what is kept of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from caql_ros.errors import InputError
from caql_ros.learning.base import find_learner
from caql_ros.learning.model_free import ONLY_TWO, ModelFree
from caql_ros.pilot.pilot import Pilot
from caql_ros.pilot.policy import DEFAULT_LEARNER, Policy
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.records import events as ev
from caql_ros.records.checkpoints import checkpoint_file
from caql_ros.records.recorder import Recorder
from caql_ros.simulation.loop import Simulation
from caql_ros.team.policy_file import write_policy
from caql_ros.team.team import Team
from caql_ros.team.training import train
from caql_ros.world.scenario import Scenario

_ACTIVE = (Activity.DRIVING, Activity.WAITING)


@dataclass
class Pilots:
    """The fields are `simulate`'s arguments. `endless` says that the goals will be random ones."""

    seed: int
    learn: bool
    coordinator: str
    policy: Policy
    explore: int
    checkpoints: str | Path | None
    endless: bool
    loaded_files: dict[str, Path] = field(default_factory=dict)
    _trained: Team | None = None
    _latest: dict[str, Pilot] = field(default_factory=dict)
    _guard_stops: dict[str, int] = field(default_factory=dict)  # Those of each latest Pilot that have been recorded.

    def exploring(self, simulation: Simulation) -> bool:
        """Whether any Pilot that can drive has steps of exploration left."""
        return bool(self.explore) and any(
            pilot.step_policy and pilot.step_policy.explore and (not simulation.now or pilot.status.activity in _ACTIVE)
            for pilot in self._latest.values()
            if pilot in simulation.drivers
        )

    def make(self, scenario: Scenario, name: str) -> Pilot:
        """A robot's Pilot, which resumes from its checkpoint if it has one."""
        policy = self._policy_of(scenario, name)
        pilot = Pilot(scenario, name, seed=self.seed, learn=self.learn, coordinator=self.coordinator, policy=policy)
        learner = pilot.team.learner_name
        if self.policy is None and learner != scenario.learning.get("learner", learner):
            raise InputError(f"{policy}: is a checkpoint of another learner, `{learner}`. Give a new folder for them.")
        self._check_goals(scenario, learner)
        if pilot.step_policy:
            pilot.step_policy.explore = 0 if name in self._latest else self.explore
        elif self.explore:
            raise InputError("--explore is for `online`, `phased` and outside learners. The default needs none.")
        self._latest[name], self._guard_stops[name] = pilot, 0
        return pilot

    def face(self, headings: Sequence[float | None]) -> None:
        """Tell each Pilot how to face at its goal."""
        for pilot, heading in zip(self._latest.values(), headings, strict=True):
            pilot.goal_heading = heading

    def report(self, simulation: Simulation) -> list[PilotStatus | None]:
        """Record what each Pilot is doing, and give the statuses. A killed one has none."""
        statuses: list[PilotStatus | None] = []
        now, recorder = simulation.now, simulation.recorder
        for index, (name, pilot) in enumerate(self._latest.items()):
            status = pilot.status if simulation.drivers[index] else None
            recorder.activity(now, index, *((status.activity, status.text) if status else ("holding", "killed")))
            if pilot.guard_stops > self._guard_stops[name]:
                self._guard_stops[name] += 1
                recorder.add(ev.GuardStop(now, name))
            statuses.append(status)
        return statuses

    def save(self, replace: bool = True) -> None:
        """Write the checkpoints, if there is a folder for them and anything is being learned."""
        if self.checkpoints and self.learn:
            for name, pilot in self._latest.items():
                file = checkpoint_file(self.checkpoints, name)
                if replace or not file.exists():
                    write_policy(pilot.checkpoint(), file)

    def keep_memories(self, recorder: Recorder) -> None:
        """Put what each Pilot has learned into the record."""
        for name, pilot in self._latest.items():
            recorder.keep_memory(name, pilot.memory())

    def _policy_of(self, scenario: Scenario, name: str) -> Policy:
        policy = self.policy
        if self.checkpoints and checkpoint_file(self.checkpoints, name).exists():
            policy = checkpoint_file(self.checkpoints, name)
        elif policy is None and scenario.learning.get("learner", DEFAULT_LEARNER) != DEFAULT_LEARNER:
            self._check_goals(scenario, scenario.learning["learner"])
            policy = self._trained = self._trained or train(scenario, seed=self.seed)
        if isinstance(policy, str | Path):
            self.loaded_files[name] = Path(policy)
        return policy

    def _check_goals(self, scenario: Scenario, learner: str) -> None:
        if self.endless and issubclass(find_learner(learner), ModelFree):
            raise InputError(f"{scenario.name}: --minutes deals random goals, but {ONLY_TWO}")
