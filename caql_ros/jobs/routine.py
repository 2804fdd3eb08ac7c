"""What robots do while no user has a job for them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from caql_ros.jobs.job import Job, Problem
from caql_ros.jobs.member import Member
from caql_ros.world.scenario import Place


class Routine:
    """The dispatcher's standing client. This one has no work for anyone: see `Laps` and `EndlessGoals`."""

    laps = 0
    finished = False
    failure = ""
    """Why the run cannot go on, if it cannot."""

    def next_job(self, index: int) -> Job | None:
        """The job for a robot that has none. It may be taken away, and is then asked for again."""
        return None

    def done(self, index: int) -> None:
        """A robot has done its job."""

    def end_lap(self, team: Sequence[Member]) -> bool:
        """End the lap if it is over, and return whether it was."""
        return False

    def give_up(self, team: Sequence[Member], problems: dict[int, Problem], disturbed: bool) -> list[int]:
        """Which of the robots whose jobs have `problems` give them up.

        `disturbed`: a robot is out of action or an area is closed, so a way that is shut may well open again.
        """
        return []

    def retarget(self, index: int, place: Place) -> bool:
        """Make `place` a robot's standing goal, if it has one. Raises `InputError` for one that it cannot take."""
        return False

    def saved(self) -> Any:
        """JSON data from which `restore` goes on."""

    def restore(self, saved: Any) -> None:
        """Go on from what `saved` gave."""
