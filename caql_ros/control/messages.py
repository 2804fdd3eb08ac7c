"""What the hub, the agents and the guards tell each other. Each message travels as one JSON object.

Lists are in the scenario's robot order. Every message is repeated, and is harmless to receive twice.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from caql_ros.motion.unicycle import STOP, Command, Pose

Point = Sequence[float]

WAITING = "waiting"  # Disarmed.
DRIVING = "driving"
HOLDING = "holding"  # Armed, but a robot has dropped out.
DONE = "done"
STOPPED = "stopped"  # Interrupted.
FAILED = "failed"
ENDED = (DONE, STOPPED, FAILED)


@dataclass
class Step:
    """The state of the run, from the hub."""

    run: str
    scenario: str  # The scenario's hash.
    robots: list[str]
    goals: list[Point]
    active: list[bool]  # False for a dropped robot, which is an obstacle.
    poses: list[Pose] = field(default_factory=list)  # The snapshot that opened this step; empty before the first.
    step: int = 0  # The open step, from 1.
    lap: int = 0  # Laps finished.
    phase: str = WAITING
    why: str = ""  # What the team waits for, or why the run ended.
    armed: bool = False
    arming: int = 0  # How often the run has been armed.
    explore: bool = False
    coordinator: str = "abap"
    learn: bool = True
    revision: int = 0  # Grows with every change.
    time: float = 0.0  # The hub's clock at the snapshot.
    # The step that ended at `poses`, unless it was abandoned: its `step`, `lap` and `explore`, and for each robot
    # `before` (a pose), `goals`, `moves`, `plays`, `cut` and `stops` (the report's `stop`).
    last: dict[str, Any] | None = None


@dataclass
class Report:
    """A step that one robot has finished, from its agent."""

    run: str
    step: int
    move: int
    play: int  # ABAP's virtual play, which differs from the move only while exploring.
    cut: bool
    stop: str = ""  # Why the guard cut the move short.
    problem: str = ""  # Something that does not stop the robot but fails the run at its end.


@dataclass
class Status:
    """One robot's pose and health, from its guard, every tick."""

    scenario: str
    time: float  # The guard's clock. Only a simulation's guards share one.
    pose: Pose | None = None
    command: Command = STOP  # What the base was just sent.
    stop: str = ""  # The wall or teammate for which the agent's command was just refused.
    blocked: bool = False  # Something that is not on the floor plan is in the way, and is waited for.
    hold: str = ""  # Why the robot cannot drive for now. The team holds, and cannot be armed.
    fault: str = ""  # Why the robot will not drive until it is armed again.
    armed: bool = False
    run: str = ""  # `run`, `arming` and `revision` echo the last `Step` heard.
    arming: int = 0
    revision: int = 0
    health: dict[str, Any] = field(default_factory=dict)  # A real base's readings, for `/diagnostics`.
    unrest: str = ""  # Why a real base is not known to stand still.
