"""What a Pilot is doing, for the dispatcher and for people."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Activity(str, Enum):
    """One word for what a robot is doing."""

    IDLE = "idle"
    DRIVING = "driving"
    WAITING = "waiting"  # For a teammate.
    BLOCKED = "blocked"  # By something that is not on the map.
    JAM = "jam"  # Clearing one.
    ARRIVED = "arrived"
    HOLDING = "holding"  # It has no pose.
    NO_WAY = "no_way"


class PilotStatus(NamedTuple):
    """`text` says why, where there is a cause. `route` is the points ahead, for pictures only."""

    activity: Activity
    text: str = ""
    move: str = "wait"
    route: tuple[tuple[float, float], ...] = ()
