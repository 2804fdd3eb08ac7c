"""A record as tables, by step and by lap."""

from __future__ import annotations

import csv
import io
from pathlib import Path
from typing import Any

import numpy as np

from caql_ros.files import atomic_write
from caql_ros.records.record import Record
from caql_ros.world.floor import MOVE_NAMES

Table = dict[str, list[Any]]
"""Columns by name."""


def by_step(record: Record) -> Table:
    """One row a step: the team's columns, then each robot's."""
    steps, move_names = record.steps, np.array(MOVE_NAMES)
    columns = {key: steps[key] for key in ("step", "lap", "time", "reward")}
    columns["explore"] = steps["explore"].astype(int)
    columns["guard_stops"] = (steps["stops"] != "").sum(1)
    for k, name in enumerate(record.scenario.names):
        for key, label in (("before", "from"), ("after", "to"), ("goals", "goal")):
            columns |= {f"{name}_{label}_x": steps[key][:, k, 0], f"{name}_{label}_y": steps[key][:, k, 1]}
        columns[f"{name}_move"] = move_names[steps["moves"][:, k]]
        columns[f"{name}_play"] = move_names[steps["plays"][:, k]]
        columns[f"{name}_cut"] = steps["cut"][:, k].astype(int)
        columns[f"{name}_stop"] = steps["stops"][:, k]
    return _plain(columns)


def by_lap(record: Record) -> Table:
    """One row a lap. The last may be unfinished."""
    steps = record.steps
    laps, lap = np.unique(steps["lap"], return_inverse=True)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(lap, values, len(laps))

    driven = np.linalg.norm((steps["after"] - steps["before"])[..., :2], axis=-1)
    columns = {
        "lap": laps,
        "finished": total(steps["ends_lap"]).astype(int),
        "steps": np.bincount(lap),
        "seconds": total(np.diff(steps["time"], prepend=0.0)),
        "reward": total(steps["reward"]),
        "guard_stops": total((steps["stops"] != "").sum(1)).astype(int),
        **{f"{name}_metres": total(driven[:, k]) for k, name in enumerate(record.scenario.names)},
    }
    return _plain(columns)


def export_csv(record: Record, folder: str | Path) -> list[Path]:
    """Write steps.csv and laps.csv into `folder`, and return their paths."""
    tables = {Path(folder, "steps.csv"): by_step(record), Path(folder, "laps.csv"): by_lap(record)}
    for path, table in tables.items():
        text = io.StringIO()
        csv.writer(text).writerows([table, *zip(*table.values(), strict=True)])
        with atomic_write(path) as stream:
            stream.write(text.getvalue().encode())
    return list(tables)


def _plain(columns: dict[str, np.ndarray]) -> Table:
    return {key: (values.round(4) if values.dtype == float else values).tolist() for key, values in columns.items()}
