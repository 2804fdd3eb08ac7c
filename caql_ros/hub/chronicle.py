"""Turns the changes in what the robots say into a record's events."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from caql_ros.hub.roster import Entry
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.messages import RunState
from caql_ros.records import events as ev


class Chronicle:
    """Holds, activities and guard stops. The dispatcher tells of all else.

    In a run that is `resumed`, a hold may have ended unseen, so the first word on each is always told.
    """

    def __init__(self, dispatcher: Dispatcher, roster: Sequence[Entry], resumed: bool) -> None:
        self._team, self._roster, self._resumed = dispatcher.team, roster, resumed
        self._held: dict[str, bool] = {}
        self._activities: dict[str, str] = {}
        self._stops: dict[tuple[str, str], int] = {}

    def follow(self, now: float, state: RunState) -> Iterator[ev.Event]:
        """What has changed since the last call."""
        if not state.arming:
            return
        yield from self._hold(now, "", not state.armed, state.why)
        for entry, member in zip(self._roster, self._team, strict=True):
            yield from self._hold(now, entry.name, entry.stranded(now), entry.trouble)
            if member.state != self._activities.get(entry.name):
                self._activities[entry.name] = member.state
                yield ev.ActivityChange(now, entry.name, member.state, member.status.text if member.status else "")
            if entry.status:
                yield from self._guard_stops(now, entry.name, "guard", entry.status.stops, entry.status.limit)
            if entry.report:
                yield from self._guard_stops(now, entry.name, "pilot", entry.report.stops)

    def _hold(self, now: float, robot: str, held: bool, why: str) -> Iterator[ev.Event]:
        if held != self._held.get(robot, None if self._resumed else False):
            self._held[robot] = held
            yield ev.Hold(now, robot, held, why if held else "")

    def _guard_stops(self, now: float, robot: str, counter: str, count: int, cause: str = "") -> Iterator[ev.Event]:
        """A first count is of earlier runs or has been recorded, and a node that starts again counts from zero."""
        before = self._stops.get((robot, counter), count)
        self._stops[robot, counter] = count
        for _ in range(count - before):
            yield ev.GuardStop(now, robot, cause)
