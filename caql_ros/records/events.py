"""What can happen in a run. Times are seconds, robots go by name, and places are metres in the map's frame."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

Box = Sequence[float]  # x_min, y_min, x_max, y_max

QUEUED = "queued"
ENDINGS = ("done", "failed", "refused", "cancelled")


@dataclass(frozen=True)
class Event:
    """Something that happened at one moment."""

    time: float


@dataclass(frozen=True)
class Lap(Event):
    """A lap has ended."""


@dataclass(frozen=True)
class NewGoal(Event):
    """A robot is bound for another point, or for none."""

    robot: str
    goal: Sequence[float] | None


@dataclass(frozen=True)
class Arrival(Event):
    """A robot has reached its goal."""

    robot: str


@dataclass(frozen=True)
class JobChange(Event):
    """A job has a new state or robot. `reason` is the code that a program can test, and `text` is for people."""

    job: str
    state: str
    robot: str = ""
    reason: str = ""
    text: str = ""
    places: Sequence[str] = ()

    @property
    def under_way(self) -> bool:
        """Whether a robot now works on the job."""
        return self.state not in (QUEUED, *ENDINGS)


@dataclass(frozen=True)
class ActivityChange(Event):
    """A robot has begun to do something else: to drive, to wait for a teammate, and so on."""

    robot: str
    activity: str
    text: str = ""


@dataclass(frozen=True)
class GuardStop(Event):
    """A guard has stopped its robot, against the robot's command."""

    robot: str
    cause: str = ""


@dataclass(frozen=True)
class Contact(Event):
    """A robot has begun to touch a teammate, who is named, or a "wall", "box" or "person"."""

    robot: str
    other: str


@dataclass(frozen=True)
class Hold(Event):
    """A robot may not drive for now, or may again. With no name, it is the whole team."""

    robot: str
    held: bool
    reason: str = ""


@dataclass(frozen=True)
class Drop(Event):
    """A robot has dropped out of the team, or has rejoined it."""

    robot: str
    dropped: bool
    reason: str = ""


@dataclass(frozen=True)
class Battery(Event):
    """A robot's battery has run low, or has recovered. `charge` is from 0 to 1."""

    robot: str
    low: bool
    charge: float | None = None


@dataclass(frozen=True)
class KeepOut(Event):
    """An area has been closed to all robots. With no `box`, it has been opened again."""

    name: str
    box: Box | None = None


@dataclass(frozen=True)
class Props(Event):
    """The things of a rehearsal that the map lacks, as they now stand. A person is x, y and a radius."""

    boxes: Sequence[Box]
    people: Sequence[Sequence[float]]
    slow: Sequence[Box]


NAMES = {kind: re.sub(r"\B(?=[A-Z])", "_", kind.__name__).lower() for kind in Event.__subclasses__()}
"""How a record spells each kind of event: `JobChange` is "job_change"."""
KINDS = {name: kind for kind, name in NAMES.items()}
