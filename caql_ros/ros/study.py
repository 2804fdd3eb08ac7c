"""An agent's slow work, kept off the control loop: loading, aiming at new goals, refitting and checkpoints."""

from __future__ import annotations

import math
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
from rclpy.impl.rcutils_logger import RcutilsLogger

from caql_ros.control.messages import Step
from caql_ros.control.tuning import Tuning
from caql_ros.errors import RunError
from caql_ros.files import atomic_write
from caql_ros.ros.settings import Settings
from caql_ros.team.conditions import conditions, describe
from caql_ros.team.policy_file import load_team, pack_team, write_policy
from caql_ros.world.steps import Steps

MOVED = 0.03  # m. A dropped robot's pose may wander by this much without a new plan.


class Study:
    """One robot's `Agent`, resumed from its checkpoint if it has one. The learner's solving runs in one worker."""

    def __init__(self, settings: Settings, name: str, log: RcutilsLogger) -> None:
        self._settings, self._log = settings, log
        self._index = settings.scenario.index(name)
        self._checkpoint = (settings.checkpoints or settings.folder) / f"{name}.npz"
        source = self._checkpoint if self._checkpoint.is_file() else settings.policy_file
        self.problem = ""  # A checkpoint that could not be written.
        self._team = load_team(source, settings.seed, settings.coordinator, settings.scenario)
        self._agent, self._coordinator = self._team.agents[self._index], settings.coordinator
        if settings.record and not settings.loaded_file(name).exists():  # A restarted agent keeps its first copy.
            with atomic_write(settings.loaded_file(name)) as copy:
                copy.write(source.read_bytes())
        if source == self._checkpoint:
            log.info(f"{name} resumes from {source}")
        if (met := conditions(self._team, abap_drives=True)) and not (settings.simulated and self._index):
            log.info(f"Once exploration is over, the theorems' conditions stand so:\n{describe(met)}")
        self._solver, self._writer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._aimed_at: Any = None
        self._aiming = self._refitting = self._writing = self._solver.submit(lambda: None)
        self._unsaved = False
        self._saved_at = -math.inf

    def begin(self, step: Step) -> None:
        """Learn from the step that has just ended, and aim at the new one's goals."""
        if step.last:
            self._observe(step, step.last)
        if step.coordinator != self._coordinator:  # A new one would forget where the team last stood.
            self._coordinator = step.coordinator
            self._agent.use(step.coordinator)
        goals, active = np.where(np.c_[step.active], step.goals, np.array(step.poses)[:, :2]), np.array(step.active)
        if self._aimed_at is None or step.active != self._aimed_at[1] or abs(goals - self._aimed_at[0]).max() > MOVED:
            self._aimed_at = goals, step.active
            self._aiming = self._solver.submit(self._agent.learner.aim, goals, active)
        if _finished(self._refitting) and self._learning(step) and self._agent.learner.due:
            self._refitting = self._solver.submit(self._agent.learner.refit)
        if time.monotonic() - self._saved_at >= Tuning(**self._settings.scenario.ros).checkpoint_every:
            self.save()

    def decide(self, step: Step) -> tuple[int, int] | None:
        """This robot's move and virtual play, or None while it is still aiming."""
        if not _finished(self._aiming):
            return None
        decision = self._agent.decide(np.array(step.poses)[None, :, :2], explore=step.explore)
        return int(decision.move[0]), int(decision.play[0])

    def save(self) -> None:
        """Start a checkpoint, unless there is nothing new or one is being written."""
        if self._unsaved and _finished(self._writing):
            self._unsaved, self._saved_at = False, time.monotonic()
            self._writing = self._writer.submit(self._write, pack_team(self._team))

    def close(self) -> None:
        """Write the last checkpoint. Raises `RunError` if any could not be written."""
        self._writing.result()
        self.save()
        self._writing.result()
        if self.problem:
            raise RunError(f"{self._settings.scenario.names[self._index]}: {self.problem}")

    def _learning(self, step: Step) -> bool:
        return self._settings.learn and step.learn

    def _observe(self, step: Step, last: dict[str, Any]) -> None:
        before, after = (np.array([poses])[..., :2] for poses in (last["before"], step.poses))
        moves, cut, plays = (np.array([last[key]]) for key in ("moves", "cut", "plays"))
        if self._learning(step):
            self._agent.observe(Steps(before, moves, after, cut, plays))
            self._unsaved = True
        else:
            self._agent.remember(before, plays)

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
