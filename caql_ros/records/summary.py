"""A run's figures in one line."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def summary_line(summary: Mapping[str, Any]) -> str:
    """What was achieved, contacts and guard stops, then the rest."""
    contacts = "contacts not measured" if summary["contacts"] is None else count(summary["contacts"], "contact")
    line = f"{_achieved(summary)}, {contacts}, {count(summary['guard_stops'], 'guard stop')}"
    details = [f"{summary['sim_seconds']:.1f} s"]
    if summary["contacts"] is not None:
        details[0] += f" simulated, {summary['wall_seconds']:.1f} s real"
    if summary.get("median_lap"):
        details.append(f"{summary['median_lap']:.1f} s a lap")
    elif summary.get("goals"):
        details.append(
            f"{summary['goals_per_minute']:.1f} goals a minute; longest wait {summary['longest_wait']:.0f} s"
        )
    if summary["min_separation"] is not None:
        details.append(f"centres at least {summary['min_separation']:.3f} m apart")
    return f"{line} ({'; '.join(details)})"


def count(number: int, thing: str) -> str:
    """Such as "1 lap" and "2 laps"."""
    return f"{number} {thing}{'' if number == 1 else 's'}"


def _achieved(summary: Mapping[str, Any]) -> str:
    """Laps and jobs, whichever the run had. One with neither is measured by its goals."""
    jobs = summary.get("jobs", {})
    parts = [count(summary["laps"], "lap")] if summary["laps"] else []
    if any(jobs.values()):
        parts += [
            f"{count(jobs['done'], 'job')} done",
            *(f"{n} {end}" for end, n in jobs.items() if n and end != "done"),
        ]
    return ", ".join(parts) or (count(summary["goals"], "goal") if summary.get("goals") else "0 laps")
