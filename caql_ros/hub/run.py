"""A run as the hub holds it: armed or not, with whom, bound where, and when it is over. It picks no move."""

from __future__ import annotations

import math
import uuid
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from caql_ros.errors import InputError
from caql_ros.hub.chronicle import Chronicle
from caql_ros.hub.roster import Entry
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.endless import EndlessGoals
from caql_ros.jobs.journal import Journal
from caql_ros.jobs.laps import Laps
from caql_ros.messages import Membership, Phase, Point, RunState
from caql_ros.records.events import Event
from caql_ros.safety.tuning import STEP_SECONDS, Tuning
from caql_ros.world.scenario import Scenario

NOTE_EVERY = 1.0  # s between two notes of the time in the journal.
UNKNOWN = (math.nan,) * 3


@dataclass(frozen=True)
class Course:
    """What a run is to do. A limit of 0 is none, and a step is `STEP_SECONDS` of being armed."""

    laps: int = 0
    steps: int = 0
    explore: int = 0
    """The first steps, which come before any lap or job."""
    seed: int = 0
    unattended: bool = False
    """A simulation: it arms itself once, and with a limit it fails where a real run would wait for its operator."""


class Run:
    """Keeps `state` and `poses` up to date. A run on a used `journal` goes on where that left off."""

    def __init__(self, scenario: Scenario, course: Course, journal: Journal) -> None:
        self._scenario, self._course, self._journal = scenario, course, journal
        self._tuning = tuning = Tuning(**scenario.ros)
        self.dispatcher = Dispatcher(scenario, Laps(scenario, course.laps), journal, tuning.patience * STEP_SECONDS)
        self._explorer = Dispatcher(scenario, EndlessGoals(scenario, course.seed)) if course.explore else None
        self.roster = [Entry(name, tuning.timeout) for name in scenario.names]
        self.poses = np.full((len(self.roster), 3), np.nan)
        """(N, 3) for the team to share. NaN is a pose that is stale or not trusted."""
        saved = journal.get("run")
        self.state = RunState(**saved) if saved else _new_state(scenario)
        self.now, self._armed_for = journal.get("clock", (None, 0.0))
        """The time of the last tick, also of an earlier hub's; None before the first."""
        self._noted = -math.inf
        self._disarmed_for = journal.get("disarmed_for", "")
        self._chronicle = Chronicle(self.dispatcher, self.roster, resumed=bool(self.state.arming))
        for entry, pose in zip(self.roster, self.state.last_seen, strict=True):
            entry.last_pose = pose
        journal.put("run", vars(self.state))

    def arm(self, now: float) -> str:
        """Start the team, and trust the robots that have had a fault again. Returns why it cannot start, or ""."""
        state = self.state
        if state.over:
            return "the run is over"
        if not state.armed:
            self._look(now)
            if refusal := self._troubles(self._members()):
                return refusal
        elif not any(entry.status and entry.status.fault for entry in self._members()):
            return ""
        began = now if state.began is None else state.began
        self._change(phase=self._armed_phase(), arming=state.arming + 1, began=began, why="")
        return ""

    def disarm(self, why: str) -> None:
        """Stop everyone until the next `arm`."""
        if not self.state.over:
            self._disarmed_for = why
            self._change(phase=Phase.WAITING, why=why)
            self._journal.put("disarmed_for", why)

    def enlist(self, index: int, membership: Membership, at: Point | None = None) -> None:
        """Drop a robot, or take it back. One that is PLACED stands `at` a point. Raises `InputError` if it cannot."""
        state, entry = self.state, self.roster[index]
        everyone, last_seen = [*state.membership], [*state.last_seen]
        if membership is Membership.DROPPED and everyone[index] is not Membership.MEMBER:
            return
        if membership is Membership.DROPPED and entry.last_pose is None:
            raise InputError("it has not been seen. Say where it stands with `--at X Y`, or use `--gone`.")
        if at is not None and not (np.isfinite(at).all() and self._scenario.floor.distance(np.array([at]))[0] > 0):
            raise InputError(f"({at[0]:g}, {at[1]:g}) is in a wall or off the floor. If the robot is, use `--gone`.")
        everyone[index] = membership
        if Membership.MEMBER not in everyone:
            raise InputError("it is the last robot. Stop the run instead.")
        if membership in (Membership.PLACED, Membership.GONE):
            entry.last_pose = last_seen[index] = None if at is None else [*at, 0.0]
        self._change(membership=everyone, last_seen=last_seen)
        self.dispatcher.drop(index, membership is not Membership.MEMBER)

    def end(self, now: float, phase: Phase, why: str = "") -> None:
        """End the run, unless it has ended."""
        if not self.state.over:
            problems = "; ".join(f"{e.name}: {e.report.problem}" for e in self.roster if e.report and e.report.problem)
            if problems and phase is not Phase.FAILED:
                phase, why = Phase.FAILED, problems
            self._change(phase=phase, why=why, ended=now)
            self.dispatcher.end_run()

    def tick(self, now: float, may_begin: bool = True) -> list[Event]:
        """Act on all that has been heard, and return what has happened. An unattended run waits for `may_begin`."""
        events = [] if self.state.over else self._advance(now, may_begin)
        if self.state.over:  # The jobs that the end has failed.
            events += self.dispatcher.tick(now, self.poses, running=False)
        return events

    def _advance(self, now: float, may_begin: bool) -> list[Event]:
        state = self.state
        was_away = self._keep_time(now)
        self._look(now)
        if self._course.unattended and may_begin and not state.arming and not self._disarmed_for:
            self.arm(now)
        if state.armed:
            self._change(phase=self._armed_phase())
        events = self._dispatch(now, was_away)
        self._change(why=self._why(now))
        events += self._chronicle.follow(now, state)
        self._end_if_due(now)
        return events

    def _keep_time(self, now: float) -> bool:
        """Returns whether the hub has been away for so long that the robots have stopped."""
        seconds, self.now = 0.0 if self.now is None else abs(now - self.now), now  # A reboot sets the clock back.
        was_away = seconds > self._tuning.timeout
        # People walk among robots that have stood for long, so those must not set off by themselves.
        if self.state.armed and seconds > self._tuning.rearm_after and not self._course.unattended:
            self.disarm(f"disarmed, and needs `caql arm` again: the hub was away for {seconds:.0f} s")
        self._armed_for += seconds * self.state.armed
        if now - self._noted >= NOTE_EVERY:
            self._noted = now
            self._journal.put("clock", (now, self._armed_for))
        return was_away

    def _look(self, now: float) -> None:
        """Find who is seen and where, and who stands in the others' way."""
        state, poses, stranded, last_seen = self.state, [], [], []
        for entry, membership in zip(self.roster, state.membership, strict=True):
            entry.review(now, state)
            # The operator's word outranks that of a robot that has been carried.
            pose = entry.pose(now, state) if membership in (Membership.MEMBER, Membership.DROPPED) else None
            poses.append(pose or UNKNOWN)
            stranded.append(membership is not Membership.MEMBER or entry.stranded(now))
            last_seen.append(entry.last_pose if pose is None and (stranded[-1] or entry.status is None) else None)
        self.poses = np.array(poses)
        self._change(stranded=stranded, last_seen=last_seen)

    def _dispatch(self, now: float, was_away: bool) -> list[Event]:
        state, source = self.state, self.dispatcher
        doings = [entry.doing(now) for entry in self.roster]
        for index, entry in enumerate(self.roster):
            if status := entry.live(now):
                source.battery(index, status.battery_low, status.charge)
        # A hub that was away has not yet heard the robots, and that must not count against them.
        events = source.tick(now, self.poses, doings, running=state.phase is Phase.DRIVING and not was_away)
        if self._explorer and state.phase is Phase.EXPLORING:
            source = self._explorer
            source.tick(now, self.poses, doings)
        self._change(
            goals=[None if math.isnan(goal[0]) else goal for goal in source.goals.tolist()],
            headings=[*source.headings],
            keep_out=self.dispatcher.keep_out_boxes.tolist(),
            lap=self.dispatcher.routine.laps,
        )
        return events

    def _why(self, now: float) -> str:
        if self.state.armed:
            return self._troubles(entry for entry in self._members() if entry.stranded(now))
        return "; ".join(filter(None, [self._disarmed_for, self._troubles(self._members())])) or "ready for `caql arm`"

    def _end_if_due(self, now: float) -> None:
        course, routine = self._course, self.dispatcher.routine
        if routine.failure:
            self.end(now, Phase.FAILED, routine.failure)
        elif routine.finished or 0 < course.steps * STEP_SECONDS <= self._armed_for + 1e-6:
            self.end(now, Phase.DONE)
        elif course.unattended and (course.laps or course.steps):
            for member in self.dispatcher.team:
                if member.out and not member.dropped and member.absence:
                    self.end(now, Phase.FAILED, member.absence.text)

    def _armed_phase(self) -> Phase:
        return Phase.EXPLORING if self._armed_for < self._course.explore * STEP_SECONDS else Phase.DRIVING

    def _members(self) -> list[Entry]:
        return [e for e, word in zip(self.roster, self.state.membership, strict=True) if word is Membership.MEMBER]

    @staticmethod
    def _troubles(entries: Iterable[Entry]) -> str:
        names: dict[str, list[str]] = {}
        for entry in entries:
            names.setdefault(entry.trouble, []).append(entry.name)
        return "; ".join(f"{', '.join(robots)}: {trouble}" for trouble, robots in names.items() if trouble)

    def _change(self, **fields: object) -> None:
        """The journal has each change before any robot does."""
        if any(getattr(self.state, name) != value for name, value in fields.items()):
            vars(self.state).update(fields, revision=self.state.revision + 1)
            self._journal.put("run", vars(self.state))


def _new_state(scenario: Scenario) -> RunState:
    count = len(scenario.robots)
    return RunState(
        run=uuid.uuid4().hex[:12],
        scenario=scenario.digest,
        robots=[*scenario.names],
        goals=[None] * count,
        headings=[None] * count,
        membership=[Membership.MEMBER] * count,
        stranded=[False] * count,
        last_seen=[None] * count,
    )
