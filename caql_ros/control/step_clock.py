"""The team's shared steps: when the next one opens, and when the run is armed, held or over. It picks no move."""

from __future__ import annotations

import uuid

import numpy as np

from caql_ros.control.itinerary import Itinerary
from caql_ros.control.messages import DONE, DRIVING, ENDED, FAILED, HOLDING, WAITING, Report, Step
from caql_ros.control.roster import Roster
from caql_ros.control.tuning import Tuning
from caql_ros.world.floor import WAIT
from caql_ros.world.scenario import Scenario

REST = 0.5  # s. The shortest hold, so that the robots stand still for the next snapshot.


class StepClock:
    """Keeps `step` up to date. A step that a hold, a drop or disarming interrupts is abandoned, and teaches nothing.

    An `unattended` run, which is a simulation, arms itself once, and fails where a real one needs arming again.
    """

    def __init__(
        self, scenario: Scenario, laps: int = 0, steps: int = 0, explore: int = 0, unattended: bool = False
    ) -> None:
        self.tuning = Tuning(**scenario.ros)
        self.roster = Roster(scenario, self.tuning.timeout)
        self.itinerary = Itinerary(scenario)
        names = [*scenario.names]
        self.step = Step(uuid.uuid4().hex[:12], scenario.digest, names, [*self.itinerary.goals], [True] * len(names))
        self._laps, self._steps, self._explore, self._unattended = laps, steps, explore, unattended
        self._finished = 0
        self._reports: dict[int, Report] = {}
        self._problems: dict[int, str] = {}
        self._held_since = 0.0
        self._disarmed_for = ""

    def hear_report(self, index: int, report: Report) -> None:
        """Take a report, if it is of the open step."""
        if (report.run, report.step) == (self.step.run, self.step.step):
            self._reports.setdefault(index, report)
            if report.problem:
                self._problems[index] = report.problem

    def arm(self, now: float) -> str:
        """Start the team. Returns why it cannot start, or ""."""
        if self.step.phase in ENDED:
            return "the run is over"
        if self.step.armed:
            return ""
        awaited = self.roster.awaited(self.step, now)
        if not awaited:
            self._change(armed=True, arming=self.step.arming + 1)
            self._open(now)
        return awaited

    def disarm(self, why: str) -> None:
        """Stop everyone until the next `arm`."""
        if self.step.phase not in ENDED:
            self._disarmed_for = why
            self._change(armed=False, phase=WAITING, why=why)

    def set_active(self, index: int, active: bool, now: float) -> str:
        """Drop a robot, or take it back. Returns why not, or ""."""
        everyone = [active if k == index else was for k, was in enumerate(self.step.active)]
        if not any(everyone):
            return "it is the last robot. Stop the run instead."
        if everyone != self.step.active:
            self._change(active=everyone)
            if self.step.armed:
                self._held_since = now
                self._change(phase=HOLDING)
        return ""

    def end(self, phase: str, why: str = "") -> None:
        """End the run, unless it has ended."""
        if self.step.phase not in ENDED:
            problems = "; ".join(f"{self.roster.scenario.names[k]}: {text}" for k, text in self._problems.items())
            if problems and phase != FAILED:
                phase, why = FAILED, problems
            self._change(armed=False, phase=phase, why=why)

    def tick(self, now: float) -> None:
        """Act on all that has been heard."""
        step = self.step
        if step.phase in ENDED:
            return
        awaited = self.roster.awaited(step, now)
        if not step.armed:
            reasons = [self._disarmed_for, "" if self._disarmed_for.endswith(awaited) else awaited]
            self._change(why="; ".join(filter(None, reasons)) or "ready for `caql arm`")
            if self._unattended and not step.arming:
                self.arm(now)
        elif faults := self.roster.faults(step, now):
            self._give_up(faults)
        elif awaited:
            if step.phase == DRIVING:
                self._held_since = now
            self._change(phase=HOLDING, why=awaited)
            if now - self._held_since > self.tuning.rearm_after:
                self._give_up(f"held for {self.tuning.rearm_after:g} s by {awaited}")
        elif step.phase == HOLDING:
            if now - self._held_since >= REST:
                self._open(now)
        elif all(k in self._reports for k, active in enumerate(step.active) if active):
            self._finish(now)
        else:
            self._change(why=self.roster.blocked(step, now))

    def _give_up(self, why: str) -> None:
        if self._unattended:
            self.end(FAILED, why)
        else:
            self.disarm(f"disarmed, and needs `caql arm` again: {why}")

    def _finish(self, now: float) -> None:
        step = self.step
        parked = Report(step.run, step.step, move=WAIT, play=WAIT, cut=True)
        reports = [self._reports[k] if active else parked for k, active in enumerate(step.active)]
        last = {"step": step.step, "lap": step.lap, "explore": step.explore, "before": step.poses, "goals": step.goals}
        for key, field in [("moves", "move"), ("plays", "play"), ("cut", "cut"), ("stops", "stop")]:
            last[key] = [getattr(report, field) for report in reports]
        self._finished += 1
        positions = np.array(self.roster.last_poses)[:, :2]
        if not step.explore:
            self.itinerary.update(positions, step.active, now)
        self._open(now, last)
        if 0 < self._laps <= step.lap or 0 < self._steps <= self._finished:
            self.end(DONE)
        elif self.itinerary.idle_steps >= self.tuning.patience:
            stuck = self.itinerary.stuck(positions, step.active)
            self.end(FAILED, f"lap {step.lap + 1} cannot finish: no progress in {self.tuning.patience} steps. {stuck}")

    def _open(self, now: float, last: dict[str, object] | None = None) -> None:
        self._reports = {}
        self._change(
            step=self.step.step + 1,
            lap=self.itinerary.lap,
            goals=[*self.itinerary.goals],
            poses=[*self.roster.last_poses],
            explore=self._finished < self._explore,
            phase=DRIVING,
            why="",
            time=now,
            last=last,
        )

    def _change(self, **fields: object) -> None:
        if any(getattr(self.step, name) != value for name, value in fields.items()):
            vars(self.step).update(fields, revision=self.step.revision + 1)
