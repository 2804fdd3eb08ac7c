"""Generated floors.

Each seed makes a floor with 2 to 16 robots, and one lap is driven on it. Half are rooms with doors of one or two
lanes, and half are mazes of single lanes. A third of the goals are in doors or lanes, and a third in dead ends where
there are any. Some robots start at their goals, and one team in four has mixed sizes. Every floor can be solved: the
starts are made from the goals, by moving one robot at a time past the others.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import yaml

from benchmarks.runs import grouped, lap_figures, one_lap
from benchmarks.section import each, section, seeded
from benchmarks.solvable import solvable_scenario
from benchmarks.store import Row
from caql_ros import parse_scenario


def measure(seed: int, most_robots: int, time_limit: float, failures: Path | None) -> Row:
    """One lap on the floor of this seed."""
    kind, content = solvable_scenario(seed, most_robots)
    row = {"Floors": kind, "Robots": len(content["robots"]), **one_lap(parse_scenario(content), seed, time_limit)}
    if failures and not row["Success"]:
        failures.mkdir(parents=True, exist_ok=True)
        (failures / f"floor{seed}.yaml").write_text(yaml.safe_dump(content, default_flow_style=None))
    return row


@section()
@seeded(200, first=1000)
@click.option("--most-robots", type=click.IntRange(2, 100), default=16)
@click.option("--time-limit", default=1800.0, help="Simulated seconds for a lap.")
@click.option("--failures", type=click.Path(path_type=Path), help="A folder for the scenarios that fail.")
def main(seeds: range, jobs: int, most_robots: int, time_limit: float, failures: Path | None) -> Iterator[Row]:
    return each(measure, ((seed, most_robots, time_limit, failures) for seed in seeds), jobs)


def summary(rows: Sequence[Row]) -> list[Row]:
    """By kind of floor."""
    return [{"Floors": kind, **lap_figures(runs)} for (kind,), runs in grouped(rows, "Floors").items()]
