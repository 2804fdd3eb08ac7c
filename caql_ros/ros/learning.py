"""Where an agent's Pilot comes from, and its slow work, which stays off the control loop: refitting and checkpoints."""

from __future__ import annotations

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from caql_ros.errors import RunError
from caql_ros.pilot.pilot import Pilot
from caql_ros.pilot.policy import DEFAULT_LEARNER, Policy, needs_training
from caql_ros.records.checkpoints import checkpoint_file
from caql_ros.ros.memory_topics import MemorySender
from caql_ros.ros.node import RobotNode
from caql_ros.safety.tuning import Tuning
from caql_ros.team.conditions import conditions, describe
from caql_ros.team.policy_file import unpack_team, write_policy
from caql_ros.team.team import Team
from caql_ros.world.rehearsal import Rehearsal


class Learning:
    """One robot's `pilot`, resumed from its checkpoint if it has one."""

    def __init__(self, node: RobotNode) -> None:
        self._settings = settings = node.settings
        self._name, self._log = node.robot.name, node.get_logger()
        self._scenario = replace(node.scenario, rehearsal=Rehearsal())  # A robot is told only what the map shows.
        self._checkpoint = checkpoint_file(settings.checkpoints or settings.folder, self._name)
        self._every = Tuning(**node.scenario.ros).checkpoint_every
        self._sender = MemorySender(node, lambda: self.pilot.memory())
        self._coordinator, self._learn = settings.coordinator, settings.learn
        self._workers = ThreadPoolExecutor(2)
        self._refitting = self._writing = self._workers.submit(lambda: None)
        self._unsaved, self._saved_at = False, time.monotonic()
        self.problem = ""
        """Names a checkpoint that could not be written."""
        source = self._source()
        self.pilot = self._new_pilot(source or Team.untrained(self._scenario, DEFAULT_LEARNER, settings.seed))
        if source:
            self._sender.send_policy(source)
        if source == self._checkpoint:
            self._log.info(f"{self._name} resumes from {source}")
        if (
            self.pilot.step_policy
            and not (settings.simulated and node.index)
            and (met := conditions(self._team(), True))
        ):
            self._log.info(f"Once exploration is over, the theorems' conditions stand so:\n{describe(met)}")

    def follow_hub(self, coordinator: str, learn: bool) -> None:
        """Take up the run's options. All that the Pilot has learned stays."""
        options = coordinator, learn and self._settings.learn
        if options != (self._coordinator, self._learn):
            self._coordinator, self._learn = options
            self._refitting.result()
            self.pilot = self._new_pilot(self._team())

    def drove(self) -> None:
        """Call it after each tick at which the Pilot drove, to start the work that is due."""
        self._unsaved = True
        steps = self.pilot.step_policy
        if steps and self._learn and _finished(self._refitting) and steps.agent.learner.due:
            self._refitting = self._workers.submit(steps.agent.learner.refit)
        if time.monotonic() - self._saved_at >= self._every:
            self.save()

    def save(self) -> None:
        """Start a checkpoint, unless there is nothing new or one is being written."""
        if self._unsaved and _finished(self._writing):
            self._unsaved, self._saved_at = False, time.monotonic()
            self._sender.send_memory()
            if self._learn:
                self._writing = self._workers.submit(self._write, self.pilot.checkpoint())

    def close(self) -> None:
        """Write the last checkpoint. Raises `RunError` if any could not be written."""
        self._writing.result()
        self.save()
        self._writing.result()
        self._sender.flush()
        if self.problem:
            raise RunError(f"{self._name}: {self.problem}")

    def _source(self) -> Path | None:
        settings = self._settings
        if self._checkpoint.is_file():
            return self._checkpoint
        trained = needs_training(self._scenario, settings.learner, settings.policy)
        return settings.trained_file if trained else settings.policy

    def _new_pilot(self, policy: Policy) -> Pilot:
        pilot = Pilot(self._scenario, self._name, self._settings.seed, self._learn, self._coordinator, policy)
        if pilot.step_policy:
            pilot.step_policy.refits = False
        return pilot

    def _team(self) -> Team:
        return unpack_team(self.pilot.checkpoint(), self._name, self._settings.seed, self._coordinator, self._scenario)

    def _write(self, arrays: dict[str, np.ndarray]) -> None:
        try:
            write_policy(arrays, self._checkpoint)
        except OSError as error:
            self._unsaved = True
            self.problem = f"the checkpoint {self._checkpoint} could not be written: {error.strerror}"
            self._log.error(self.problem)


def _finished(work: Future[None]) -> bool:
    """Whether a worker is through. What it raised is raised here."""
    if done := work.done():
        work.result()
    return done
