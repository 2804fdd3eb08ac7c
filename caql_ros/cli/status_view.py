"""The running team, laid out for a terminal."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

SHOWN_JOBS = 15  # With a small team, that fits on one screen.


def status_view(status: dict[str, Any]) -> Group:
    """The content of `/team/status` as a heading and tables."""
    counts = ", ".join(f"{count} {state}" for state, count in status["counts"].items() if count) or "none yet"
    why = f" ({status['why']})" if status["why"] else ""
    laps = f" Laps: {status['laps']}." if status["laps"] else ""
    parts: list[RenderableType] = [
        Text(f"{status['scenario']}: {status['phase']}{why}.{laps} Jobs: {counts}."),
        _table(
            ["Robot", "x, y, degrees", "Battery", "Job", "Bound for", "State"],
            (_robot_row(name, robot) for name, robot in status["robots"].items()),
        ),
    ]
    if jobs := status["jobs"][:SHOWN_JOBS]:
        rows = ([job["job"], job["state"], job["robot"], ", ".join(job["places"][job["served"] :])] for job in jobs)
        parts.append(_table(["Job", "State", "Robot", "Places to go"], rows))
    if (unlisted := status["counts"]["open"] - len(jobs)) > 0:
        parts.append(Text(f"and {unlisted} more"))
    if areas := status["keep_outs"]:
        rows = ([name, ", ".join(f"{edge:g}" for edge in box)] for name, box in areas.items())
        parts.append(_table(["Keep-out area", "Box"], rows))
    return Group(*parts)


def _robot_row(name: str, robot: dict[str, Any]) -> list[str | None]:
    pose, charge = robot["pose"], robot["battery"]
    return [
        name,
        f"{pose[0]:.2f}, {pose[1]:.2f}, {round(math.degrees(pose[2]))}" if pose else "unknown",
        None if charge is None else f"{charge:.0%}",
        robot["job"],
        robot["place"],
        ": ".join(filter(None, [robot["state"].replace("_", " "), robot["text"]])),
    ]


def _table(headings: Sequence[str], rows: Iterable[Sequence[str | None]]) -> Group:
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(cell or "") for cell in row))  # As `Text`, a user's brackets are not read as markup.
    return Group(Text(), table)
