"""The figures that follow from a run's events. Memory does not grow with their number, but for 8 bytes a lap."""

from __future__ import annotations

import statistics
from array import array
from collections import Counter
from typing import Any

from caql_ros.records import events as ev


class Figures:
    """Takes events in order, with times that count from the start of the run."""

    def __init__(self) -> None:
        self._counts: Counter[type] = Counter()
        self._laps = array("d")
        self._lap_began = 0.0
        self._set_out: dict[str, float] = {}  # By robot, when it was given the goal that it has yet to reach.
        self._longest_trip = 0.0
        self._open_jobs: set[str] = set()
        self._ended_jobs = dict.fromkeys(ev.ENDINGS, 0)

    def add(self, event: ev.Event) -> None:
        """Count an event."""
        self._counts[type(event)] += 1
        match event:
            case ev.Lap():
                self._laps.append(event.time - self._lap_began)
                self._lap_began = event.time
            case ev.NewGoal():
                self._end_trip(event.robot, event.time)
                if event.goal is not None:
                    self._set_out[event.robot] = event.time
            case ev.Arrival() if event.time > self._set_out.get(event.robot, 0):  # Else its next trip has just begun.
                self._end_trip(event.robot, event.time)
            case ev.JobChange() if event.state in ev.ENDINGS:
                self._open_jobs.discard(event.job)
                self._ended_jobs[event.state] += 1
            case ev.JobChange():
                self._open_jobs.add(event.job)

    def at(self, seconds: float) -> dict[str, Any]:
        """The figures of a run that has lasted this long."""
        goals = self._counts[ev.Arrival]
        return {
            "laps": len(self._laps),
            "median_lap": round(statistics.median(self._laps), 3) if self._laps else None,
            "goals": goals,
            "goals_per_minute": round(60 * goals / seconds, 3) if seconds else 0.0,
            "jobs": {**self._ended_jobs, "open": len(self._open_jobs)},
            "seconds": round(seconds, 3),
            "sim_seconds": round(seconds, 3),
            "longest_trip": round(max([self._longest_trip, *(seconds - t for t in self._set_out.values())]), 3),
            "contacts": self._counts[ev.Contact],
            "guard_stops": self._counts[ev.GuardStop],
        }

    def _end_trip(self, robot: str, time: float) -> None:
        self._longest_trip = max(self._longest_trip, time - self._set_out.pop(robot, time))
