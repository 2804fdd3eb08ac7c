"""What the hub, the agents and the guards tell each other. Each message travels as one JSON object.

They say what is or was, and never what a robot will do. Lists are in the scenario's robot order. Every message but
`News` is repeated, and is harmless to receive twice.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from caql_ros.motion.unicycle import STOP, Command, Pose

Point = Sequence[float]


class Phase(str, Enum):
    """Where a run stands."""

    WAITING = "waiting"
    """Disarmed."""
    EXPLORING = "exploring"
    DRIVING = "driving"
    DONE = "done"
    STOPPED = "stopped"
    """Interrupted."""
    FAILED = "failed"


class Membership(str, Enum):
    """What the operator has said of a robot."""

    MEMBER = "member"
    DROPPED = "dropped"
    """It stays where it is seen, or was last seen."""
    PLACED = "placed"
    """It is dropped, and stands where the operator said."""
    GONE = "gone"
    """It is dropped, and off the floor."""


class Hold(str, Enum):
    """Why a guard keeps its robot still. Of several causes, it gives the first in this order."""

    NONE = ""
    SENSING = "sensing"
    """Its base, pose, scan, battery or standby is not fit to drive on."""
    NO_AGENT = "no_agent"
    NO_HUB = "no_hub"
    OTHER_SCENARIO = "other_scenario"
    DROPPED = "dropped"
    DISARMED = "disarmed"
    FAULT = "fault"
    UNSEEN = "unseen"
    """The team does not see it, or it has never seen a teammate."""


@dataclass
class RunState:
    """The state of the run, from the hub."""

    run: str
    scenario: str  # The scenario's hash.
    robots: list[str]
    goals: list[Point | None]  # None for an idle robot.
    headings: list[float | None]  # How to face at the goal.
    membership: list[Membership]
    stranded: list[bool]  # It cannot drive, so its teammates must not wait for it to give way.
    last_seen: list[Pose | None]  # Of a robot that `/team/poses` lacks: its last pose, or where the operator put it.
    keep_out: Sequence[Sequence[float]] = ()
    lap: int = 0  # Laps finished.
    phase: Phase = Phase.WAITING
    why: str = ""  # What the team or a robot waits for, or why the run failed.
    arming: int = 0  # How often the run has been armed.
    began: float | None = None  # The hub's clock when it first was,
    ended: float | None = None  # and when the run ended.
    coordinator: str = "abap"
    learn: bool = True
    revision: int = 0  # Grows with every change.

    def __post_init__(self) -> None:
        self.phase, self.membership = Phase(self.phase), [*map(Membership, self.membership)]

    @property
    def armed(self) -> bool:
        """Whether robots may drive."""
        return self.phase in (Phase.EXPLORING, Phase.DRIVING)

    @property
    def over(self) -> bool:
        """Whether the run has ended, well or not."""
        return self.ended is not None


@dataclass
class Status:
    """One robot's pose and state, from its guard, every tick."""

    scenario: str
    time: float  # The guard's clock. Only a simulation's guards share one.
    pose: Pose | None = None
    command: Command = STOP  # What the base was just sent.
    hold: Hold = Hold.NO_AGENT
    why: str = ""  # The hold, in words.
    fault: str = ""  # Why its pose is not trusted until the team is armed again.
    limit: str = ""  # What just slowed or stopped it: "wall", "obstacle" or a teammate's name.
    stops: int = 0  # How often this guard has stopped it against its agent's command.
    unrest: str = ""  # Why a real base is not known to stand still.
    battery_low: bool = False
    charge: float | None = None
    run: str = ""  # `run` and `revision` echo the last `RunState` heard.
    revision: int = 0

    def __post_init__(self) -> None:
        self.hold = Hold(self.hold)


@dataclass
class Report:
    """What one robot's Pilot is doing, from its agent. Only the hub reads it."""

    activity: str  # A `pilot.status.Activity`.
    text: str = ""
    stops: int = 0  # How often the Pilot's own guard has stopped it.
    problem: str = ""  # Something that does not stop the robot, but fails the run at its end.


@dataclass
class News:
    """What has just happened, from the hub for the record. Each entry is a `records.events.Event` and its `kind`."""

    events: list[dict[str, Any]]


@dataclass
class Scene:
    """A rehearsal's props as they truly stand, from the simulator to the monitor. No robot reads it."""

    time: float
    boxes: list[list[float]]
    people: list[list[float]]  # x, y and radius.
    slow_floor: list[list[float]]
    contacts: list[tuple[float, str, str]]  # All so far: when, which robot, and the kind of prop.
