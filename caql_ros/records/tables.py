"""A record as tables: by lap, by job, by robot and by event."""

from __future__ import annotations

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from caql_ros.files import atomic_write
from caql_ros.records import events as ev
from caql_ros.records import format_1, timeline
from caql_ros.records.record import Record

Table = dict[str, list[Any]]
"""Columns by name."""

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")  # A spreadsheet runs a cell that begins with one of these.


def by_lap(record: Record) -> Table:
    """One row a lap. The last may be unfinished."""
    if record.steps is not None:
        return _plain(format_1.lap_table(record.steps, record.scenario))
    edges, finished = timeline.lap_edges(record), len(record.of(ev.Lap))
    laps = np.arange(1, len(edges))
    stops = np.searchsorted([stop.time for stop in record.of(ev.GuardStop)], edges[1:], side="right")
    metres = np.diff(timeline.metres_driven(record, edges), axis=0)
    columns = {
        "lap": laps,
        "finished": (laps <= finished).astype(int),
        "seconds": np.diff(edges),
        "guard_stops": np.diff(stops, prepend=0),
        **{f"{name}_metres": metres[:, k] for k, name in enumerate(record.scenario.names)},
    }
    return _plain(columns)


def by_job(record: Record) -> Table:
    """One row a job. `waited` is the seconds until a robot began it, and `took` those from then until its end."""
    jobs: dict[str, dict[str, Any]] = {}
    for change in record.of(ev.JobChange):
        job = jobs.setdefault(change.job, {"job": change.job, "sent": change.time, "places": ""})
        job.update(state=change.state, robot=change.robot, reason=change.reason, text=change.text)
        job["places"] = " > ".join(change.places) or job["places"]
        if change.state == ev.QUEUED:  # Perhaps again, where its robot has dropped out.
            job["waited"] = None
        elif change.under_way and job.get("waited") is None:
            job["waited"] = round(change.time - job["sent"], 3)
        elif not change.under_way:
            job["ended"] = change.time
            if job.get("waited") is not None:
                job["took"] = round(change.time - job["sent"] - job["waited"], 3)
    keys = ("job", "places", "robot", "state", "sent", "waited", "took", "ended", "reason", "text")
    return _columns(jobs.values(), keys)


def by_robot(record: Record) -> Table:
    """One row a robot: what it achieved, and the seconds that it spent in each activity."""
    names = record.scenario.names
    counted: dict[str, Sequence[Any]] = {
        "jobs_done": [change for change in record.of(ev.JobChange) if change.state == "done"],
        "goals": record.of(ev.Arrival),
        "guard_stops": record.of(ev.GuardStop),
    }
    columns = {"robot": np.array(names), "metres": timeline.metres_driven(record, [record.seconds])[0]}
    for key, events in counted.items():
        counts = Counter(event.robot for event in events)
        columns[key] = np.array([counts[name] for name in names])
    spells = timeline.spells(record)
    seconds = {activity: np.zeros(len(names)) for activity in sorted({spell.activity for spell in spells})}
    for spell in spells:
        seconds[spell.activity][spell.robot] += spell.end - spell.begin
    return _plain(columns | {f"{activity}_seconds": total for activity, total in seconds.items()})


def by_event(record: Record) -> Table:
    """One row an event, but for the props. What its kind has beyond a time and a robot is in `details`, as JSON."""
    rows = []
    for event in record.events:
        if not isinstance(event, ev.Props):
            details = {key: value for key, value in vars(event).items() if key not in ("time", "robot")}
            rows.append(vars(event) | {"event": ev.NAMES[type(event)], "details": json.dumps(details)})
    return _columns(rows, ("time", "event", "robot", "details"))


def export_csv(record: Record, folder: str | Path) -> list[Path]:
    """Write each table into `folder`, and return the paths. A record of format 1 has steps.csv too."""
    tables = {} if record.steps is None else {"steps": _plain(format_1.step_table(record.steps, record.scenario))}
    tables |= {"laps": by_lap(record), "jobs": by_job(record), "robots": by_robot(record), "events": by_event(record)}
    paths = [Path(folder, f"{name}.csv") for name in tables]
    for path, table in zip(paths, tables.values(), strict=True):
        write_csv(path, table, zip(*table.values(), strict=True))
    return paths


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write a table in which no user's text is taken for a spreadsheet's formula."""
    text = io.StringIO()
    csv.writer(text).writerows([header, *(map(_as_text, row) for row in rows)])
    with atomic_write(path) as stream:
        stream.write(text.getvalue().encode())


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_SIGNS) else cell


def _columns(rows: Iterable[Mapping[str, Any]], keys: Sequence[str]) -> Table:
    rows = list(rows)
    return {key: [row.get(key) for row in rows] for key in keys}


def _plain(columns: Mapping[str, np.ndarray]) -> Table:
    return {key: (values.round(4) if values.dtype == float else values).tolist() for key, values in columns.items()}
