"""Which robot takes which job."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from caql_ros.jobs.job import Job, Stop
from caql_ros.jobs.member import Member
from caql_ros.values.limit import solo_seconds
from caql_ros.world.scenario import Scenario

LOOKAHEAD = 2  # Jobs a robot that may be left waiting for busy robots. Estimates further down the queue mean little.


def assign(
    scenario: Scenario, team: Sequence[Member], queue: Iterable[tuple[Job, Sequence[int]]]
) -> list[tuple[Job, Member]]:
    """The jobs that start now. `queue` has the waiting jobs, oldest first, each with the robots that could do it.

    Each job in turn is pencilled in for the robot that would finish it soonest. It starts if that robot is free, and
    otherwise stays in the queue, so a robot that is held up loses the jobs that were meant for it.
    """
    ready = {member.index for member in team if member.able and member.in_service}
    free = {member.index for member in team if member.free}
    pencilled: dict[int, list[Stop]] = {index: [] for index in ready}
    starts, deferred = [], 0
    for job, capable in queue:
        if not free:
            break
        choice = [k for k in capable if k in (ready if deferred < LOOKAHEAD * len(team) else free)]
        if not choice:
            continue
        best = choice[0]
        if len(choice) > 1:
            best = min(choice, key=lambda k: seconds_to_finish(scenario, team[k], [*pencilled[k], *job.stops]))
        pencilled[best] += job.stops
        if best in free:
            free.remove(best)
            starts.append((job, team[best]))
        else:
            deferred += 1
    return starts


def seconds_to_finish(scenario: Scenario, member: Member, then: Sequence[Stop] = ()) -> float:
    """How long a robot would take, alone on the floor, over the rest of its user's job and `then` these stops."""
    seconds, pose, stops = 0.0, member.pose, list(then)
    if member.job and member.trip and not member.free:
        # A robot that has been held up for a while is expected to be held up for as long again.
        seconds = member.trip.stalled - member.trip.dwelt
        stops[:0] = member.job.stops[member.job.served :]
    for place, dwell in stops:
        seconds += solo_seconds(scenario, member.index, pose, place.point) + dwell
        pose = (place.x, place.y, pose[2] if place.heading is None else place.heading)
    return seconds
