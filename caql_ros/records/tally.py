"""Follows a run's steps and poses, keeps its figures, and feeds its record."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from caql_ros.control.messages import Step
from caql_ros.motion.unicycle import Pose
from caql_ros.records.contacts import Contacts
from caql_ros.records.writer import RecordWriter
from caql_ros.world.rewards import judge
from caql_ros.world.scenario import Scenario

BATCH = 40  # Moments that are judged and written together.


class Tally:
    """Times count from the first step. `truthful` says that the poses are true, so that contacts can be counted."""

    def __init__(self, scenario: Scenario, truthful: bool, writer: RecordWriter | None = None) -> None:
        self._scenario, self._truthful, self._writer = scenario, truthful, writer
        self._contacts = Contacts(scenario)
        self._pending: list[tuple[float, Sequence[Pose]]] = []
        self._began: tuple[float, float] | None = None  # On the run's clock, and on the wall's.
        self._counted: tuple[str, int] | None = None
        self._laps = self._steps = self._guard_stops = 0
        self.now = -math.inf
        """The time of the latest poses."""
        self.recent_stops: deque[Pose] = deque(maxlen=200)

    def hear_step(self, step: Step) -> None:
        """Take the hub's message, which may be a repeat."""
        if step.step and self._began is None:
            self._began = step.time, time.monotonic()
        self._laps = step.lap
        last = step.last
        if self._began is None or last is None or (step.run, last["step"]) == self._counted:
            return
        self._counted = step.run, last["step"]
        stopped = [pose for pose, stop in zip(step.poses, last["stops"], strict=True) if stop]
        self._steps += 1
        self._guard_stops += len(stopped)
        self.recent_stops.extend(stopped)
        if self._writer:
            after = np.array(step.poses)[:, :2]
            goals = np.where(np.array(step.active)[:, None], last["goals"], after)  # A dropped robot is not awaited.
            reward = judge(self._scenario, after, np.array(last["stops"]) != "", goals)[0]
            outcome = {"after": step.poses, "reward": float(reward), "ends_lap": step.lap > last["lap"]}
            self._writer.add_step({**last, "lap": last["lap"] + 1, "time": step.time - self._began[0], **outcome})

    def hear_poses(self, now: float, poses: Sequence[Pose]) -> None:
        """Take the whole team's poses at one moment. Those after a reset of the world are no part of the run."""
        if now < self.now:
            return
        self.now = now
        self._pending.append((now, poses))
        if len(self._pending) >= BATCH:
            self._judge_pending()

    def summary(self) -> dict[str, Any]:
        """The figures so far."""
        self._judge_pending()
        separation = self._contacts.min_separation
        return {
            "laps": self._laps,
            "steps": self._steps,
            "contacts": self._contacts.count if self._truthful else None,
            "guard_stops": self._guard_stops,
            "min_separation": round(separation, 4) if separation < math.inf else None,
            "sim_seconds": round(max(self.now - self._began[0], 0.0), 3) if self._began else 0.0,
            "wall_seconds": round(time.monotonic() - self._began[1], 3) if self._began else 0.0,
        }

    def _judge_pending(self) -> None:
        if not self._pending:
            return
        times, poses = (np.array(column, float) for column in zip(*self._pending, strict=True))
        self._pending = []
        self._contacts.add(poses[..., :2])
        if self._writer and self._began:
            times -= self._began[0]
            self._writer.add_poses(times[times >= 0], poses[times >= 0])
