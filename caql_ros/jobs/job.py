"""A job: places to visit in turn, and what has become of it."""

from __future__ import annotations

from dataclasses import dataclass, fields
from enum import Enum
from typing import Any, NamedTuple

from caql_ros.world.scenario import Place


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
        return self.state not in (State.QUEUED, State.ASSIGNED, State.UNDER_WAY)

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data. The id is under `job`."""
        data = {field.name: getattr(self, field.name) for field in fields(self)}
        data["stops"] = [{**stop.place._asdict(), "dwell": stop.dwell} for stop in self.stops]
        return {"job": data.pop("id"), **data}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Job:
        """The inverse of `to_dict`. Other keys are passed over."""
        known = {field.name: data[field.name] for field in fields(cls) if field.name in data}
        known["stops"] = tuple(Stop(Place(*(s[key] for key in Place._fields)), s["dwell"]) for s in data["stops"])
        known.update(source=Source(data["source"]), state=State(data["state"]), reason=Reason(data["reason"]))
        return cls(data["job"], **known)
