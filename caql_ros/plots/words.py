"""Times and activities in plain words, and each activity's colour."""

from __future__ import annotations

from typing import NamedTuple

from caql_ros.records import timeline


class Look(NamedTuple):
    """How an activity is shown."""

    label: str
    colour: str


# Time that is not lost is cool or pale, and lost time is warm or dark.
_ACTIVITIES = {
    "driving": Look("driving", "#8fbfe0"),
    "arrived": Look("at its goal", "#8fd0a5"),
    "dwelling": Look("dwelling at a place", "#3d9a6b"),
    "idle": Look("idle", "#eceef2"),
    "waiting": Look("waiting for a teammate", "#f0a000"),
    "jam": Look("clearing a jam", "#9a55b5"),
    "blocked": Look("blocked by something", "#d62728"),
    "no_way": Look("no way to its goal", "#7a1020"),
    "holding": Look("holding for a pose", "#a9825a"),
    timeline.HELD: Look("held", "#8a909c"),
    timeline.DROPPED: Look("dropped out", "#1d2330"),
}


def look(activity: str) -> Look:
    """An activity that a driver of the user's own reports keeps its name."""
    return _ACTIVITIES.get(activity, Look(activity.replace("_", " "), "#e377c2"))


def in_order(activities: set[str]) -> list[str]:
    """As legends list them."""
    return [activity for activity in _ACTIVITIES if activity in activities] + sorted(activities - set(_ACTIVITIES))


def clock(seconds: float) -> str:
    """A moment of a run: "2:05", or "1:02:05" after an hour."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def time_unit(seconds: float) -> tuple[str, float]:
    """The name and the seconds of the unit that suits a span of this length."""
    return ("s", 1) if seconds < 180 else ("min", 60) if seconds < 3 * 3600 else ("h", 3600)


def duration(seconds: float) -> str:
    """Such as "4.5 s", "45 s" and "12 min"."""
    unit, size = time_unit(seconds)
    return f"{seconds / size:.{int(seconds / size < 10)}f} {unit}"
