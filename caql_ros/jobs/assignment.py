"""Which robot takes which job."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any

from caql_ros.jobs.job import Job, State, Stop
from caql_ros.jobs.member import Member
from caql_ros.values.limit import solo_seconds
from caql_ros.values.travel import travel_of
from caql_ros.world.scenario import Scenario

SHORTLIST = 6  # Robots whose paths are worked out for a job: those that would be soonest if there were no walls.
LOOKAHEAD = 8  # Jobs that may be left waiting for busy robots. Estimates further down the queue mean little.

Leg = tuple[tuple[float, float, float], Stop]  # The pose that it sets off from, and where it leads.


class Assignment:
    """One pass through the queue.

    Each job in turn is pencilled in for the robot that would finish it soonest. It starts if that robot is free, and
    otherwise stays in the queue, so a robot that is held up loses the jobs that were meant for it.
    """

    def __init__(self, scenario: Scenario, team: Sequence[Member]) -> None:
        self._scenario, self._team = scenario, team
        self._pencilled: list[list[Stop]] = [[] for _ in team]
        self._solved: dict[Any, float] = {}

    def steps(self, queue: Iterable[tuple[Job, Sequence[int]]]) -> Iterator[tuple[Job, Member] | None]:
        """Yields each job that starts with its robot, and None after each path that it has solved.

        `queue` has the waiting jobs, oldest first, each with the robots that could do it. The caller may spread the
        steps over several ticks.
        """
        team, deferred = self._team, 0
        free = {member.index for member in team if member.free}
        for job, capable in queue:
            if not free:
                return
            eligible = [k for k in capable if k in free or deferred < LOOKAHEAD]
            ready = [team[k] for k in eligible if team[k].able and team[k].in_service]
            if not ready or job.state != State.QUEUED:
                continue
            best = yield from self._soonest(ready, job)
            if best.index in free and best.free and job.state == State.QUEUED:
                yield job, best
            else:
                self._pencilled[best.index] += job.stops
                deferred += 1
            free.discard(best.index)

    def _soonest(self, members: list[Member], job: Job) -> Generator[None, None, Member]:
        """The robot that would finish the job soonest, if it were alone on the floor."""
        if len(members) == 1:
            return members[0]
        work = {member.index: self._work(member, job) for member in members}
        finish = {}
        for index in sorted(work, key=lambda k: self._as_the_crow_flies(k, *work[k]))[:SHORTLIST]:
            finish[index], legs = work[index]
            for pose, (place, _) in legs:
                key = (travel_of(self._scenario, index), pose, place.point)
                if key not in self._solved:
                    self._solved[key] = solo_seconds(self._scenario, index, pose, place.point)
                    yield None
                finish[index] += self._solved[key]
        return self._team[min(finish, key=finish.__getitem__)]

    def _work(self, member: Member, job: Job) -> tuple[float, list[Leg]]:
        """What lies between a robot and the end of `job`: the seconds of standing, and the legs to drive."""
        standing, stops = 0.0, [*self._pencilled[member.index], *job.stops]
        if member.job and member.trip and not member.free:
            # A robot that has been held up for a while is expected to be held up for as long again.
            standing = member.trip.stalled - member.trip.dwelt
            stops[:0] = member.job.stops[member.job.served :]
        x, y, heading = member.pose
        poses = [(x, y, heading), *((*place.point, place.heading or 0.0) for place, _ in stops)]
        return standing + sum(stop.dwell for stop in stops), list(zip(poses, stops, strict=False))

    def _as_the_crow_flies(self, index: int, standing: float, legs: list[Leg]) -> float:
        metres = sum(math.dist(pose[:2], stop.place.point) for pose, stop in legs)
        return standing + metres / self._scenario.robots[index].model.max_speed
