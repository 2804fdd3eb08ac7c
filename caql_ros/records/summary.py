"""A run's figures in one line."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


def summary_line(summary: Mapping[str, Any]) -> str:
    """Laps, contacts and guard stops, then the rest."""
    contacts = "contacts not measured" if summary["contacts"] is None else _count(summary["contacts"], "contact")
    line = f"{_count(summary['laps'], 'lap')}, {contacts}, {_count(summary['guard_stops'], 'guard stop')}"
    details = [f"{_count(summary['steps'], 'step')} in {summary['sim_seconds']:.1f} s"]
    if summary["contacts"] is not None:
        details[0] += f" simulated, {summary['wall_seconds']:.1f} s real"
    if summary["min_separation"] is not None:
        details.append(f"centres at least {summary['min_separation']:.3f} m apart")
    return f"{line} ({'; '.join(details)})"


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"
