"""Follows a run, keeps its figures and feeds its record. `caql simulate` and the ROS monitor both use it."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.records import events as ev
from caql_ros.records.contacts import Contacts
from caql_ros.records.figures import Figures
from caql_ros.records.waits import Waits
from caql_ros.records.writer import RecordWriter
from caql_ros.world.scenario import Scenario

BATCH = 40  # Ticks that are judged and written together, for speed. At 20 Hz, a killed run loses at most 2 s.
WAIT_STRIDE = 5  # Ticks between two looks at who stands still.
PROPS_PERIOD = 0.5  # s between two records of where the props are. An animation shows no finer steps.
JOBS_REMEMBERED = 10_000  # The latest jobs, whose news is known for a repeat when it comes again.


class Recorder:
    """The run's time counts from the first `tick`. With no `folder`, only the figures are kept.

    `truthful` says that the poses are true ones, so that contacts can be counted.
    """

    def __init__(
        self, scenario: Scenario, truthful: bool, folder: Path | None = None, options: Mapping[str, Any] | None = None
    ) -> None:
        self._names, self._truthful = scenario.names, truthful
        self._writer = RecordWriter(Path(folder), scenario, options or {}) if folder else None
        self._contacts, self._waits, self._figures = Contacts(scenario), Waits(scenario), Figures()
        robots = len(self._names)
        self._times, self._poses = np.empty(BATCH), np.empty((BATCH, robots, 3))
        self._pending = 0
        self._latest = np.full((robots, 3), np.nan)
        self._goals = np.full((robots, 2), np.nan)
        self._activities = [""] * robots
        self._props = ev.Props(-math.inf, [], [], [])
        self._jobs: dict[str, tuple[str, str]] = {}
        self._began = self._wall_began = math.inf
        self.now = -math.inf
        """The time of the latest tick."""
        self.recent_stops: deque[list[float]] = deque(maxlen=200)
        """Where guards last stopped their robots."""
        self.first_contact: ev.Contact | None = None

    def __enter__(self) -> Recorder:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def tick(self, now: float, poses: ArrayLike, goals: ArrayLike) -> None:
        """Take the team's poses (N, 3) and goals (N, 2). NaN or inf is an unknown pose, and NaN is no goal."""
        if now < self.now:  # The simulator has been reset, so this is no part of the run.
            return
        if self._began == math.inf:
            self._began, self._wall_began = now, time.monotonic()
        self.now = now
        self._times[self._pending], self._poses[self._pending] = now, poses
        self._latest = self._poses[self._pending]
        goals = np.asarray(goals, float)
        if goals.tobytes() != self._goals.tobytes():
            self._take_goals(now, goals)
        if self._pending % WAIT_STRIDE == 0:
            self._waits.add(now, _known(self._latest[:, :2]), goals)
        self._pending += 1
        if self._pending == BATCH:
            self._judge_pending()

    def activity(self, now: float, robot: int, activity: str, text: str = "") -> None:
        """Take what a robot is doing, as often as is handy. Only changes are kept."""
        if activity != self._activities[robot]:
            self._activities[robot] = activity
            self.add(ev.ActivityChange(now, self._names[robot], getattr(activity, "value", activity).lower(), text))

    def props(self, now: float, boxes: ArrayLike, people: ArrayLike, slow: ArrayLike) -> None:
        """Take a rehearsal's boxes (B, 4), people (P, 3) and slow floor (S, 4), as often as is handy."""
        if self._writer and now - self._props.time >= PROPS_PERIOD:
            before = replace(self._props, time=now)
            self._props = ev.Props(now, *(np.asarray(part).round(2).tolist() for part in (boxes, people, slow)))
            if self._props != before:
                self.add(self._props)

    def add(self, event: ev.Event) -> None:
        """Take an event, timed by the clock of `tick`. One from before the first tick is put at the start."""
        if isinstance(event, ev.JobChange) and not self._is_news(event):
            return
        if isinstance(event, ev.GuardStop) and np.isfinite(spot := self._latest[self._names.index(event.robot)]).all():
            self.recent_stops.append(spot[:2].tolist())
        event = replace(event, time=round(max(event.time - self._began, 0.0), 3))
        if isinstance(event, ev.Contact) and not self.first_contact:
            self.first_contact = event
        self._figures.add(event)
        if self._writer:
            self._writer.add_event(event)

    def keep_policies(self, files: Mapping[str, Path]) -> None:
        """Copy into the record the policy or checkpoint that each robot, by name, has loaded."""
        if self._writer:
            self._writer.add_policies(files)

    def keep_memory(self, name: str, memory: Mapping[str, np.ndarray]) -> None:
        """Put into the record what a robot has learned, in place of what was put there before."""
        if self._writer:
            self._writer.add_memory(name, memory)

    def summary(self) -> dict[str, Any]:
        """The figures so far."""
        self._judge_pending()
        figures, separation = self._figures.at(max(self.now - self._began, 0.0)), self._contacts.min_separation
        return figures | {
            "contacts": figures["contacts"] if self._truthful else None,
            "longest_wait": round(self._waits.longest, 3),
            "min_separation": round(separation, 4) if separation < math.inf else None,
            "wall_seconds": round(max(time.monotonic() - self._wall_began, 0.0), 3),
        }

    def close(self) -> dict[str, Any]:
        """Finish the record, and return the summary."""
        summary = self.summary()
        writer, self._writer = self._writer, None
        if writer:
            writer.close(summary)
        return summary

    def _take_goals(self, now: float, goals: np.ndarray) -> None:
        idle = np.isnan(goals).any(1)
        for k in np.flatnonzero((goals != self._goals).any(1) & ~(idle & np.isnan(self._goals).any(1))):
            self.add(ev.NewGoal(now, self._names[k], None if idle[k] else goals[k].round(4).tolist()))
        self._goals = goals.copy()

    def _is_news(self, change: ev.JobChange) -> bool:
        """A hub repeats the state of its jobs, and a job that has ended stays so."""
        known = self._jobs.pop(change.job, ("", ""))
        self._jobs[change.job] = known if known[0] in ev.ENDINGS else (change.state, change.robot)
        if len(self._jobs) > JOBS_REMEMBERED:
            del self._jobs[next(iter(self._jobs))]
        return self._jobs[change.job] != known

    def _judge_pending(self) -> None:
        if not self._pending:
            return
        times, poses = self._times[: self._pending], _known(self._poses[: self._pending])
        self._pending = 0
        begun = self._contacts.add(poses[..., :2])
        for moment, robot, other in begun if self._truthful else ():
            self.add(ev.Contact(float(times[moment]), robot, other))
        if self._writer:
            self._writer.add_poses(times - self._began, poses)


def _known(values: np.ndarray) -> np.ndarray:
    """A robot that is gone from the floor has a pose of inf. Here it is one more unknown pose."""
    return np.where(np.isinf(values), np.nan, values)
