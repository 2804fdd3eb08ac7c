"""The dispatcher: it queues jobs, hands them to robots, follows them to their end, and gives each robot its goal."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from caql_ros.errors import InputError
from caql_ros.jobs.admission import Refusal, Wish, capable_robots, check_open, resolve
from caql_ros.jobs.assignment import Assignment
from caql_ros.jobs.job import Job, Problem, Reason, Source, State, Stop, new_id
from caql_ros.jobs.journal import Journal
from caql_ros.jobs.keep_outs import KeepOuts
from caql_ros.jobs.ledger import Ledger
from caql_ros.jobs.member import Member
from caql_ros.jobs.news import News
from caql_ros.jobs.routine import Routine
from caql_ros.jobs.trip import Trip
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.records import events
from caql_ros.world.floor import Box
from caql_ros.world.scenario import Place, Scenario

PATIENCE = 300.0  # s without progress, or with no robot in service for it, after which a job fails.
REVIEW_EVERY = 1.0  # s between looks at progress, absence and the queue. Arrival is judged at every tick.
MAX_OPEN_JOBS = 10_000
STEPS_A_TICK = 8  # Of assignment. Each may solve a path, which takes 3 ms on 1,500 m², and a late hub stops the robots.


class Dispatcher:
    """Call `tick` with every set of poses, and give the robots `goals`, `headings` and `keep_out_boxes`.

    Users' jobs come first, and the `routine` fills the robots that have none. On a used `journal` it goes on where
    the last dispatcher left off.
    """

    def __init__(
        self,
        scenario: Scenario,
        routine: Routine | None = None,
        journal: Journal | None = None,
        patience: float = PATIENCE,
    ) -> None:
        self.scenario, self.routine, self.journal = scenario, routine or Routine(), journal or Journal()
        self.team = [Member(index, name) for index, name in enumerate(scenario.names)]
        self.goals = np.full((len(self.team), 2), np.nan)
        """(N, 2), with NaN for an idle robot. A change makes a new array."""
        self.headings: tuple[float | None, ...] = (None,) * len(self.team)
        self._news = News()
        self.ledger = Ledger(scenario, self.journal, self._news)
        self._keep_outs = KeepOuts(scenario.floor, self.journal, self._news)
        self._patience = patience
        self._unattended: dict[str, float] = {}  # By queued job: seconds for which no robot has been in service for it.
        self._now: float | None = None
        self._unreviewed = 0.0
        self._stirred = True  # A job or a robot has come or gone since the last tick.
        self._queue_due = True  # Or since the last pass through the queue began.
        self._assigning: Iterator[tuple[Job, Member] | None] | None = None  # The pass that is under way.
        self._restore()
        self._fill()

    @property
    def keep_outs(self) -> dict[str, Box]:
        """The areas that are closed, by name."""
        return self._keep_outs.areas

    @property
    def keep_out_boxes(self) -> np.ndarray:
        """The same as (B, 4). A change makes a new array."""
        return self._keep_outs.boxes

    def tick(
        self, now: float, poses: np.ndarray, statuses: Sequence[PilotStatus | None] | None = None, running: bool = True
    ) -> list[events.Event]:
        """Move the jobs on, and return what has happened since the last tick.

        `poses` is (N, 3), with NaN where unknown. A status of None is a robot that is silent or cannot drive. Leave
        `statuses` out for drivers that have none. While not `running`, jobs are queued and no patience runs out.
        """
        seconds = 0.0 if self._now is None else max(0.0, now - self._now)
        self._now = now
        self.ledger.seconds += seconds
        for member, pose in zip(self.team, poses.tolist(), strict=True):
            member.pose, member.able = pose, math.isfinite(pose[0])
            if statuses is not None:
                member.status = status = statuses[member.index]
                member.able = member.able and status is not None and status.activity != Activity.HOLDING
        if running:
            self._follow(seconds)
            self._unreviewed += seconds
            if self._unreviewed >= REVIEW_EVERY:
                self._review(self._unreviewed)
                self._unreviewed, self._stirred = 0.0, True
        self._queue_due |= self._stirred
        if running and self.ledger.open:
            self._hand_out()
        if self._stirred:
            self._fill()
        self._stirred = False
        return self._news.take(now)

    def submit(
        self, stops: Sequence[Wish], robot: str | None = None, id: str | None = None, source: Source = Source.USER
    ) -> Job:
        """Queue a job, or refuse it. An id that is known gives its job, so a request may be repeated safely."""
        if id and (known := self.job(id)):
            return known
        job = Job(id or new_id(), wanted=robot or "", robot=robot or "", source=source, sent=self.ledger.seconds)
        try:
            job.stops = resolve(self.scenario, stops)
            capable = self._admit(job)
        except Refusal as refusal:
            return self._end(job, State.REFUSED, Problem(refusal.reason, str(refusal)))
        if source == Source.GOAL:
            for old in [old for old in self.ledger.open.values() if old.source == source and old.wanted == robot]:
                self._end(old, State.CANCELLED, Problem(Reason.PREEMPTED, f"{robot} was given a newer goal"))
        self.ledger.add(job, capable)
        self._stirred = True
        return job

    def refuse(self, id: str | None, text: str) -> Job:
        """Answer a request that could not be read as a job."""
        job = Job(id or new_id(), sent=self.ledger.seconds)
        return self.job(job.id) or self._end(job, State.REFUSED, Problem(Reason.BAD_REQUEST, text))

    def cancel(self, id: str) -> Job | None:
        """End a job where it is. One that has ended stays as it ended, and an unknown id gives None."""
        if job := self.ledger.open.get(id):
            self._end(job, State.CANCELLED, Problem(Reason.CANCELLED, "it was cancelled"))
        return self.job(id)

    def job(self, id: str) -> Job | None:
        """A user's job, open or ended."""
        return self.ledger.find(id)

    def goal_pose(self, index: int, place: Place) -> Job | None:
        """Send a robot somewhere now. Raises `InputError` for a goal that it cannot take.

        For a robot that drives laps, it replaces that end of the lap and is no job. For a patrol it is a detour.
        """
        robot = self.scenario.robots[index]
        stops = resolve(self.scenario, [Stop(place if robot.idle else Place(*place.point), robot.dwell)])
        check_open(stops, self.keep_outs)
        if self.routine.retarget(index, place):
            self._save_routine()
            self._leave_routine(self.team[index])
            return None
        job = self.submit(stops, robot.name, source=Source.GOAL)
        if job.ended:
            raise InputError(job.text)
        return job

    def drop(self, index: int, dropped: bool = True) -> None:
        """Take a robot out of the team at the operator's word, or take it back."""
        member = self.team[index]
        was_out, member.dropped = member.out, dropped
        self.journal.put("dropped", [member.dropped for member in self.team])
        self._note_absence(member, was_out)

    def battery(self, index: int, low: bool, charge: float | None = None) -> None:
        """Take in a battery's state. While it is low, the robot takes no job and drives to its `home`."""
        member = self.team[index]
        member.charge = charge
        if low != member.battery_low:
            member.battery_low = low
            self.journal.put("battery_low", [member.battery_low for member in self.team])
            self._news.tell(events.Battery, member.name, low, charge)
            self._relieve(member)

    def keep_out(self, name: str, box: Sequence[float] | None) -> None:
        """Close an area to all robots, or with no `box` open it again. Raises `InputError` if that cannot be done."""
        self._keep_outs.set(name, box)

    def end_run(self) -> None:
        """Fail the open jobs, because the run is over for good."""
        for job in list(self.ledger.open.values()):
            self._end(job, State.FAILED, Problem(Reason.RUN_ENDED, "the run has ended"))

    def _admit(self, job: Job) -> list[int]:
        capable = capable_robots(self.scenario, job.stops, job.wanted)
        check_open(job.stops, self.keep_outs)
        if job.wanted and (absence := self.team[capable[0]].absence):
            raise Refusal(*absence)
        if len(self.ledger.open) >= MAX_OPEN_JOBS:
            raise Refusal(Reason.QUEUE_FULL, f"{MAX_OPEN_JOBS:,} jobs are open, which is the limit.")
        return capable

    def _follow(self, seconds: float) -> None:
        """Judge arrivals and dwells, and end the lap if it is over."""
        for member in self.team:
            job, trip = member.job, member.trip
            if job is None or trip is None:
                continue
            had_arrived = trip.arrived
            served = trip.follow(seconds, member.pose, member.status)
            if trip.arrived and not had_arrived and job.source != Source.BATTERY:
                self._news.tell(events.Arrival, member.name)
                if job.state == State.ASSIGNED:
                    self.ledger.change(job, State.UNDER_WAY)
            if served:
                self._go_on(member, job)
        if self.routine.end_lap(self.team):
            self._save_routine()
            self._news.tell(events.Lap)
            for member in self.team:
                if member.trip and member.trip.stop.dwell == math.inf and not self.routine.finished:
                    self._leave_routine(member)

    def _go_on(self, member: Member, job: Job) -> None:
        """A robot has served a stop."""
        job.served += 1
        if job.served < len(job.stops):
            self.ledger.change(job, State.UNDER_WAY)
            self._give(member, job)
        elif job.source == Source.ROUTINE:
            self.routine.done(member.index)
            self._save_routine()
            self._give(member, None)
        else:
            self._end(job, State.DONE)

    def _review(self, seconds: float) -> None:
        """See that nothing waits for ever: on an absent robot, on a stuck one, or in the queue."""
        dwelling = [(m.index, m.trip.stop.place) for m in self.team if m.trip and m.state == "dwelling"]
        routine_problems = {}
        for member in self.team:
            was_out, member.unable_for = member.out, 0.0 if member.able else member.unable_for + seconds
            self._note_absence(member, was_out)
            job, trip = member.job, member.trip
            if job is None or trip is None:
                continue
            in_line = any(self._crowds(k, place, member.index, trip.stop.place) for k, place in dwelling)
            trip.note_progress(seconds, member.pose, member.status, in_line)
            problem = trip.problem(member.name, member.status, self._patience)
            if problem and job.source == Source.ROUTINE:
                routine_problems[member.index] = problem
            elif problem and job.source != Source.BATTERY:
                self._take_back(member, job, problem, once=True)
        if routine_problems:
            disturbed = bool(self.keep_outs) or not all(member.able and member.in_service for member in self.team)
            for index in self.routine.give_up(self.team, routine_problems, disturbed):
                self._give(self.team[index], None)
        self._expire(seconds)
        self.ledger.keep_time()

    def _crowds(self, one: int, place: Place, other: int, others_place: Place) -> bool:
        """Whether one robot at its place leaves no room for another at its own."""
        room = self.scenario.robots[one].clearance + self.scenario.robots[other].clearance
        return one != other and math.dist(place.point, others_place.point) < room + self.scenario.goal_tolerance

    def _expire(self, seconds: float) -> None:
        """Fail the queued jobs for which no robot has been in service for too long."""
        serving = {member.index for member in self.team if member.in_service}
        orphans = [(job, capable) for job, capable in self.ledger.queue() if serving.isdisjoint(capable)]
        self._unattended = {job.id: self._unattended.get(job.id, 0.0) + seconds for job, _ in orphans}
        for job, capable in orphans:
            if self._unattended[job.id] >= self._patience and (absence := self.team[capable[0]].absence):
                text = f"no robot has been in service for it in {self._patience:.0f} s: {absence.text}"
                self._end(job, State.FAILED, Problem(absence.reason, text))

    def _hand_out(self) -> None:
        """Go on through the queue, as far as one tick allows."""
        if self._assigning is None and self._queue_due:
            self._queue_due = False
            if any(member.free for member in self.team):
                # "Go there now" does not wait behind the queue.
                queue = sorted(self.ledger.queue(), key=lambda entry: entry[0].source != Source.GOAL)
                self._assigning = Assignment(self.scenario, self.team).steps(queue)
        steps = 0
        for start in islice(self._assigning or (), STEPS_A_TICK):
            steps += 1
            if start:
                job, member = start
                job.robot, job.waited = member.name, round(self.ledger.seconds - job.sent, 3)
                self.ledger.change(job, State.ASSIGNED)
                self._give(member, job)
        if steps < STEPS_A_TICK:
            self._assigning = None

    def _fill(self) -> None:
        """Give the robots that have no job their way home or their routine."""
        for member in self.team:
            home = self.scenario.robots[member.index].home
            if member.job is None and member.in_service:
                if job := self.routine.next_job(member.index):
                    self._give(member, job)
            elif member.job is None and home and not member.out:
                self._give(member, Job("home", (Stop(home, math.inf),), source=Source.BATTERY))

    def _note_absence(self, member: Member, was_out: bool) -> None:
        if member.out != was_out:
            absence = member.absence
            self._news.tell(events.Drop, member.name, member.out, absence.text if member.out and absence else "")
            self._relieve(member)

    def _relieve(self, member: Member) -> None:
        """Take away the job of a robot that has left or rejoined the service."""
        if member.job and member.job.source in (Source.USER, Source.GOAL):
            if absence := member.absence:
                self._take_back(member, member.job, absence)
        else:
            self._give(member, None)

    def _take_back(self, member: Member, job: Job, problem: Problem, once: bool = False) -> None:
        """Pass a job on if it has not begun and another robot could do it, and otherwise fail it.

        With `once`, the trouble may lie with the place and not the robot, so only one more robot tries.
        """
        others = [index for index in self.ledger.capable[job.id] if index != member.index]
        if job.state != State.ASSIGNED or not others or (once and job.tried):
            self._end(job, State.FAILED, problem)
            return
        if once:
            job.tried, self.ledger.capable[job.id] = member.name, others
        job.robot = ""
        self.ledger.change(job, State.QUEUED)
        self._give(member, None)

    def _leave_routine(self, member: Member) -> None:
        if member.job and member.job.source == Source.ROUTINE:
            self._give(member, None)

    def _give(self, member: Member, job: Job | None) -> None:
        """Point a robot at a job's next stop, or at nothing."""
        member.job, member.trip = job, None
        self.goals, headings = self.goals.copy(), list(self.headings)
        self.goals[member.index], headings[member.index] = np.nan, None
        if job:
            stop = job.stops[job.served]
            exact = job.source != Source.ROUTINE or (stop.place.heading is not None and stop.dwell < math.inf)
            member.trip = Trip(stop, self.scenario.goal_tolerance, exact)
            self.goals[member.index], headings[member.index] = stop.place.point, stop.place.heading
        self.headings, self._stirred = tuple(headings), True

    def _end(self, job: Job, state: State, problem: Problem | None = None) -> Job:
        self.ledger.end(job, state, problem)
        for member in self.team:
            if member.job is job:
                self._give(member, None)
        return job

    def _save_routine(self) -> None:
        if self.journal.path:
            self.journal.put("routine", self.routine.saved())

    def _restore(self) -> None:
        if saved := self.journal.get("routine"):
            self.routine.restore(saved)
        for flag in ("dropped", "battery_low"):
            for member, value in zip(self.team, self.journal.get(flag, ()), strict=False):
                setattr(member, flag, value)
        for job in list(self.ledger.open.values()):
            if job.state != State.QUEUED:
                member = self.team[self.scenario.index(job.robot)]
                self._give(member, job)
                self._relieve(member)
