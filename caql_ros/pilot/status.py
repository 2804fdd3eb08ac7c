"""What a Pilot is doing, for people and for records. No teammate reads it."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Activity(str, Enum):
    """A code that a program can test."""

    IDLE = "idle"
    DRIVING = "driving"
    WAITING = "waiting"
    """For a teammate."""
    BLOCKED = "blocked"
    """By something that is not on the map."""
    JAM = "jam"
    """It is clearing one."""
    ARRIVED = "arrived"
    HOLDING = "holding"
    """It lacks a pose, or a sound scan."""
    NO_WAY = "no_way"
    """It has no way to its goal. It goes on looking for one."""


class PilotStatus(NamedTuple):
    """One moment of a Pilot."""

    activity: Activity
    text: str = ""
    """The reason in words, where there is one."""
    move: str = "wait"
    """A compass point, or "wait"."""
    route: tuple[tuple[float, float], ...] = ()
    """The points ahead."""
