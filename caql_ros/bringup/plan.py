"""The process plan as it unfolds: what starts when, what ends the run, and how the run went."""

from __future__ import annotations

import json
import shutil
import signal
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from caql_ros.bringup.process import OnExit, Process
from caql_ros.errors import InputError, RunError
from caql_ros.ros.settings import ERROR, SUMMARY

RESTARTS = 10  # In a row, after which a process is taken to be broken and the run fails.
RECOVERED = 60.0  # Seconds of life after which a process's earlier deaths no longer count.
BACK_OFF = 0.25  # Seconds added to the wait before each restart in a row. The first is at once.


@dataclass(frozen=True)
class Outcome:
    """How a run went. `summary` is None where no monitor ran, as aboard a robot."""

    summary: dict[str, Any] | None
    error: InputError | RunError | None

    @property
    def line(self) -> str:
        """The summary in one line."""
        from caql_ros.records.summary import summary_line

        return summary_line(self.summary) if self.summary else ""


@dataclass
class Plan:
    """Whoever runs it starts what `begin` and `exited` return, ends all once it is `over`, and calls `conclude`."""

    title: str
    folder: Path
    processes: list[Process]
    environment: dict[str, str]
    unbegun: dict[str, Any] | None = None  # The summary of a run that is interrupted before its monitor is up.
    over: bool = False
    _failures: list[tuple[int, str]] = field(default_factory=list)
    _deaths: dict[str, tuple[int, float]] = field(default_factory=dict)  # How many in a row, and when the last was.

    def begin(self) -> list[Process]:
        """The processes that wait for no other."""
        return [process for process in self.processes if process.after is None]

    def exited(self, process: Process, status: int) -> list[Process]:
        """Take a process's exit status, which is negative after a signal. Returns what is to start now."""
        rule = process.on_exit
        if rule is OnExit.IGNORE:
            return []
        if not self.over:
            if rule is OnExit.RESTART and status <= 0:
                deaths = self._count_death(process.name)
                if deaths <= RESTARTS:
                    return [replace(process, delay=BACK_OFF * (deaths - 1))]
                process = replace(process, advice=f"It has died {deaths} times in a row, and is not started again")
            if rule is OnExit.CONTINUE and status == 0:
                return [waiting for waiting in self.processes if waiting.after == process.name]
        expected = self.over or (rule is OnExit.END and status == 0)
        cut_short = rule is OnExit.END and status == -signal.SIGKILL  # The monitor's figures and record are lost.
        if not expected or (process.ours and (status in (1, 2) or cut_short)):
            how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            self._failures.append((status, ". ".join(filter(None, [f"{process.name} {how}", process.advice]))))
        self.over = True
        return []

    def _count_death(self, name: str) -> int:
        now = time.monotonic()
        deaths, last = self._deaths.get(name, (0, now))
        self._deaths[name] = (deaths + 1 if now - last < RECOVERED else 1, now)
        return self._deaths[name][0]

    def conclude(self) -> Outcome:
        """Gather what the processes left, and remove the run's folder."""
        summary = self.folder / SUMMARY
        figures = json.loads(summary.read_text()) if summary.exists() else None
        told = sorted({path.read_text() for path in self.folder.glob(f"*{ERROR}")})
        shutil.rmtree(self.folder)
        if not (told or self._failures):
            return Outcome(figures or self.unbegun, None)
        if told and any(status == 2 for status, _ in self._failures):
            return Outcome(None, InputError("; ".join(told)))
        return Outcome(figures, RunError("; ".join(told) or self._failures[0][1]))
