"""One simulated run as a row, and the figures of many such rows."""

from __future__ import annotations

import math
import statistics
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.limits import lap_limit
from benchmarks.store import Row
from caql_ros import Pilot, simulate
from caql_ros.motion.unicycle import Command
from caql_ros.world.scenario import Scenario

NAMED_FAILURES = 5  # In a table. The CSV has them all.


def one_lap(scenario: Scenario, seed: int, time_limit: float = math.inf, **options: Any) -> Row:
    """A lap from the scenario's starts. It is a success if all are at their goals in time, and nothing was touched."""
    limit, began = lap_limit(scenario), time.process_time()
    result = simulate(scenario, laps=1, seed=seed, time_limit=time_limit, **options)
    return {
        "Seed": seed,
        "Success": int(not result.failure),
        "Seconds": result.summary["seconds"],
        "Limit": limit,
        "Contacts": result.summary["contacts"],
        "CPU seconds": round(time.process_time() - began, 2),
        "Failure": result.failure,
    }


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[str, ...], list[Row]]:
    """Rows by their values in these columns, in the order in which those first occur."""
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[column] for column in columns), []).append(row)
    return groups


def numbers(rows: Iterable[Row], column: str) -> list[float]:
    """A column of stored rows."""
    return [float(row[column]) for row in rows]


def successes(rows: Iterable[Row]) -> list[Row]:
    """The runs that finished, and touched nothing."""
    return [row for row in rows if int(row["Success"])]


def median(values: Sequence[float], digits: int = 1) -> str:
    """For a table, in which no values are a dash."""
    return f"{statistics.median(values):.{digits}f}" if values else "-"


def lap_figures(rows: Sequence[Row], name: str = "Seed") -> Row:
    """What a table says of the rows of `one_lap`. Failures are listed by their column `name`."""
    done = successes(rows)
    failed = [row[name] for row in rows if not int(row["Success"])]
    return {
        "Success": f"{len(done)} of {len(rows)}",
        "Median seconds": median(numbers(done, "Seconds")),
        "Worst": f"{max(numbers(done, 'Seconds')):.1f}" if done else "-",
        "Median / limit": median([float(row["Seconds"]) / max(float(row["Limit"]), 1) for row in done], 2),
        "Contacts": round(sum(numbers(rows, "Contacts"))),
        "Failed": ", ".join(failed[:NAMED_FAILURES]) + ", ..." * (len(failed) > NAMED_FAILURES),
    }


def peak_megabytes() -> int:
    """This process's peak memory. Unlike `ru_maxrss`, it holds nothing of its parent's."""
    return round(int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6)


class TimedPilot:
    """A Pilot, and the CPU seconds of its `latest` tick and in `total`."""

    def __init__(self, scenario: Scenario, name: str, seed: int = 0) -> None:
        self._pilot, self.latest, self.total = Pilot(scenario, name, seed=seed), 0.0, 0.0

    def drive(self, *view: Any) -> Command:
        began = time.process_time()
        command = self._pilot.drive(*view)
        self.latest = time.process_time() - began
        self.total += self.latest
        return command
