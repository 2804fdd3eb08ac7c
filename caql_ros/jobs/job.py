"""A job: places to visit in turn, and what has become of it."""

from __future__ import annotations

import uuid
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from caql_ros.errors import InputError
from caql_ros.world.scenario import Place

MAX_REQUEST = 100_000  # Characters. The longest job takes about a tenth of this.


class Code(str, Enum):
    """A word that a program can compare with a plain string, and that prints as that string."""

    def __str__(self) -> str:
        return self.value


class State(Code):
    """How far a job has got."""

    QUEUED = "queued"
    ASSIGNED = "assigned"  # Its robot drives to the first place. Nothing is aboard yet, so another robot can take over.
    UNDER_WAY = "under_way"
    DONE = "done"
    FAILED = "failed"
    REFUSED = "refused"
    CANCELLED = "cancelled"


ENDINGS = (State.DONE, State.FAILED, State.REFUSED, State.CANCELLED)


class Reason(Code):
    """Why a job was not done."""

    NONE = ""
    BAD_REQUEST = "bad_request"
    UNKNOWN_ROBOT = "unknown_robot"
    UNKNOWN_PLACE = "unknown_place"
    UNREACHABLE = "unreachable"
    KEEP_OUT = "keep_out"
    QUEUE_FULL = "queue_full"
    ROBOT_OUT = "robot_out"
    BATTERY_LOW = "battery_low"
    NO_WAY = "no_way"
    NO_PROGRESS = "no_progress"
    RUN_ENDED = "run_ended"
    CANCELLED = "cancelled"
    PREEMPTED = "preempted"


class Source(Code):
    """Who made a job."""

    USER = "user"
    GOAL = "goal"  # A user's "go there now", which replaces that robot's last.
    ROUTINE = "routine"  # A leg of a lap or a patrol, or an endless goal. It gives way to all others.
    BATTERY = "battery"


class Problem(NamedTuple):
    """A reason, and the same in words."""

    reason: Reason
    text: str


class Stop(NamedTuple):
    """A place, and the seconds to stay there."""

    place: Place
    dwell: float = 0.0


@dataclass
class Job:
    """One job. `robot` is the one that has or had it, and `wanted` the one that it was sent for, if any."""

    id: str
    stops: tuple[Stop, ...] = ()
    wanted: str = ""
    source: Source = Source.USER
    state: State = State.QUEUED
    robot: str = ""
    served: int = 0
    """How many of its stops are behind it."""
    reason: Reason = Reason.NONE
    text: str = ""
    seconds: float = 0.0
    """From when it was sent to its latest change."""
    waited: float = 0.0
    """The part of that before its robot set off."""
    sent: float = 0.0
    """When it was sent, in seconds of the run."""
    tried: str = ""
    """A robot that found no way to its first place."""

    @property
    def ended(self) -> bool:
        """Whether its state is final."""
        return self.state in ENDINGS

    def brief(self) -> dict[str, Any]:
        """What a user wants to know of it, as plain JSON data."""
        return {
            "job": self.id,
            "robot": self.robot or None,
            "state": self.state.value,
            "reason": self.reason.value,
            "text": self.text,
            "places": [str(stop.place) for stop in self.stops],
            "served": self.served,
            "seconds": self.seconds,
            "waited": self.waited,
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Job:
        """The inverse of `vars`, after a trip through JSON."""
        stops = tuple(Stop(Place(*place), dwell) for place, dwell in data["stops"])
        codes = {"source": Source(data["source"]), "state": State(data["state"]), "reason": Reason(data["reason"])}
        return cls(**{**data, **codes, "stops": stops})


def check_length(request: str) -> None:
    """Raise an `InputError` for a request that is too long to read within a tick."""
    if len(request) > MAX_REQUEST:
        raise InputError(f"the request is longer than the limit of {MAX_REQUEST:,} characters.")


def new_id() -> str:
    """An id that is short enough to type, and all but certain to be new among a million jobs."""
    return uuid.uuid4().hex[:12]
