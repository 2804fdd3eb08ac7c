"""Laps between start and goal, and patrols."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from caql_ros.errors import InputError
from caql_ros.jobs.job import Job, Problem, Reason, Source, Stop
from caql_ros.jobs.member import Member
from caql_ros.jobs.routine import Routine
from caql_ros.world.scenario import Place, Robot, Scenario


class Laps(Routine):
    """A lap is over when the robots with a `goal` are at it together, and those with `stations` have gone round.

    Idle robots take no part, and nor does a robot while it is out of service. A `limit` of 0 is none.
    """

    def __init__(self, scenario: Scenario, limit: int = 0) -> None:
        self._scenario, self._limit = scenario, limit
        robots = [(index, robot) for index, robot in enumerate(scenario.robots) if not robot.idle]
        # For each robot with a goal: the end of the lap that it is bound for, and the end that it came from.
        self._ends = {k: (self._places(robot)[0], Place(*robot.start)) for k, robot in robots if not robot.stations}
        self._stations = {k: self._places(robot) for k, robot in robots if robot.stations}
        self._visits = dict.fromkeys(self._stations, 0)
        self._due = {k: len(stations) for k, stations in self._stations.items()}  # The visits that end this lap.
        self._taking_part = [index for index, _ in robots]
        self._driven = False  # Whether anyone has had somewhere to go in this lap.

    def next_job(self, index: int) -> Job | None:
        if index in self._ends:
            # It stays until the lap is over, and so comes back if it has to step aside.
            return Job(f"lap-{self.laps + 1}", (Stop(self._ends[index][0], math.inf),), source=Source.ROUTINE)
        if index in self._stations and not self.finished:
            stations = self._stations[index]
            stop = Stop(stations[self._visits[index] % len(stations)], self._scenario.robots[index].dwell)
            return Job("patrol", (stop,), source=Source.ROUTINE)
        return None

    def done(self, index: int) -> None:
        self._visits[index] += 1

    def end_lap(self, team: Sequence[Member]) -> bool:
        if self.finished or self.failure:
            return False
        if any(self._awaits(team[index]) for index in self._taking_part):
            self._driven = True
            return False
        serving = [team[index] for index in self._taking_part if team[index].in_service]
        # A lap in which no one moves would be counted at every tick. It counts only to let a run with a limit end.
        if not serving or not (self._driven or (self._limit and len(serving) == len(self._taking_part))):
            return False
        self.laps += 1
        self.finished, self._driven = self.laps == self._limit, False
        if not self.finished:
            self._ends = {index: (origin, goal) for index, (goal, origin) in self._ends.items()}
        for index, stations in self._stations.items():
            self._due[index] = (self._visits[index] // len(stations) + 1) * len(stations)
        return True

    def give_up(self, team: Sequence[Member], problems: dict[int, Problem], disturbed: bool) -> list[int]:
        """No robot gives up a lap. The run fails if one has no way, or if all that it waits for are stuck."""
        awaited = [index for index in self._taking_part if self._awaits(team[index])]
        stuck = [problems[index] for index in awaited if index in problems]
        all_stalled = len(stuck) == len(awaited) and all(each.reason == Reason.NO_PROGRESS for each in stuck)
        causes = stuck if all_stalled else [each for each in stuck if each.reason == Reason.NO_WAY and not disturbed]
        if causes and not self.finished:
            self.failure = f"lap {self.laps + 1} cannot finish: " + "; ".join(dict.fromkeys(c.text for c in causes))
        return []

    def retarget(self, index: int, place: Place) -> bool:
        """Replace the end of the lap that a robot is bound for, so that later laps lead there too."""
        if index not in self._ends:
            return False
        self._scenario.check_spot(index, place.point)
        robots = self._scenario.robots
        for other, (goal, _) in self._ends.items():
            apart = robots[other].clearance + robots[index].clearance
            if other != index and math.dist(place.point, goal.point) < apart:
                raise InputError(f"it is within {apart:.2f} m of {robots[other].name}'s goal")
        self._ends[index] = (Place(*place.point), self._ends[index][1])
        return True

    def saved(self) -> Any:
        patrols = [(index, self._visits[index], self._due[index]) for index in self._stations]
        return {"laps": self.laps, "ends": list(self._ends.items()), "patrols": patrols}

    def restore(self, saved: Any) -> None:
        self.laps = saved["laps"]
        self.finished = 0 < self._limit <= self.laps
        self._ends = {index: (Place(*goal), Place(*origin)) for index, (goal, origin) in saved["ends"]}
        for index, visits, due in saved["patrols"]:
            self._visits[index], self._due[index] = visits, due

    def _awaits(self, member: Member) -> bool:
        """Whether the lap still waits for this robot."""
        if not member.in_service:
            return False
        if member.index in self._stations:
            return self._visits[member.index] < self._due[member.index]
        return not (member.job and member.job.source == Source.ROUTINE and member.trip and member.trip.near)

    def _places(self, robot: Robot) -> list[Place]:
        points = robot.stations or [robot.goal]
        names = robot.place_names or [""] * len(points)
        return [
            self._scenario.place(name) if name else Place(*point) for point, name in zip(points, names, strict=True)
        ]
