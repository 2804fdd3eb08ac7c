"""Grid instances with published results.

Each line of a [named file](benchmarks.md#a-file-of-instances) is one lap, on cells of 0.6 m. The time limit is 450 s
unless the command says otherwise, which stands for POGEMA's 128 moves with their turns. The published solvers played
on the grid, with exact positions and no bodies, so only their success is compared.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from benchmarks import contenders as who
from benchmarks.floor_plans import CELL
from benchmarks.instance_file import read_instances
from benchmarks.runs import grouped, lap_figures, one_lap, successes
from benchmarks.section import each, section, seeded
from benchmarks.store import Row
from caql_ros import parse_scenario
from caql_ros.world.scenario import Scenario

PUBLISHED = "Published: "  # Begins the column of a solver's sum of costs, which is "failed" where it found none.


def instance_scenario(instance: dict[str, Any]) -> Scenario:
    """Burgers on an instance's map. Its rows count from the top, and y points up."""
    walls = np.array([[character != "." for character in row] for row in reversed(instance["map"])]).T
    boxes = (CELL * np.c_[np.argwhere(walls), np.argwhere(walls) + 1]).round(3).tolist()

    def centre(row: int, column: int) -> list[float]:
        return [round(CELL * (column + 0.5), 3), round(CELL * (walls.shape[1] - row - 0.5), 3)]

    robots = [
        {"name": f"r{k}", "model": "burger", "start": centre(*start), "goal": centre(*goal)}
        for k, (start, goal) in enumerate(zip(instance["starts"], instance["goals"], strict=True))
    ]
    size = [round(CELL * cells, 3) for cells in walls.shape]
    return parse_scenario({"world": {"size": size, "cell": CELL, "obstacles": boxes}, "robots": robots})


def measure(file: str, instance: dict[str, Any], contender: str, seed: int, time_limit: float) -> Row:
    """One lap."""
    scenario = who.entered(contender, instance_scenario(instance))
    published = {PUBLISHED + k: "failed" if v is None else v for k, v in instance.get("published", {}).items()}
    lap = one_lap(scenario, seed, time_limit, **who.arguments(contender, scenario, seed))
    return {"File": file, "Contender": who.NAMES[contender], "Instance": instance["name"], **lap, **published}


@section("File", "Contender", "Instance")
@seeded(1)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@who.option("pilots")
@click.option("--first", type=click.IntRange(min=0), default=0, help="The first line to play, from 0.")
@click.option("--count", type=click.IntRange(min=1), show_default="all", help="How many lines.")
@click.option("--solved-by", metavar="SOLVER", help="Leave out the lines on which this solver failed.")
@click.option("--time-limit", default=450.0, help="Simulated seconds. With `inf`, only a lack of progress ends a lap.")
def main(
    seeds: range,
    jobs: int,
    file: Path,
    contenders: tuple[str, ...],
    first: int,
    count: int | None,
    solved_by: str | None,
    time_limit: float,
) -> Iterator[Row]:
    lines = read_instances(file)
    chosen = [line for line in lines[first:][:count] if line.get("published", {}).get(solved_by, 0) is not None]
    cases = ((file.name, line, one, seed, time_limit) for one in contenders for line in chosen for seed in seeds)
    return each(measure, cases, jobs)


def summary(rows: Sequence[Row]) -> list[Row]:
    """By file and contender, each followed by its success on what each published solver solved."""
    table, groups = [], grouped(rows, "File", "Contender")
    for (file, contender), runs in groups.items():
        table.append({"File": f"`{file}`", "Contender": contender, "Instances": "all", **lap_figures(runs, "Instance")})
        for column in (column for column, value in runs[0].items() if column.startswith(PUBLISHED) and value):
            solved = [row for row in runs if row[column] != "failed"]
            label = f"that {column.removeprefix(PUBLISHED)} solves"
            table.append({"Instances": label, "Success": f"{len(successes(solved))} of {len(solved)}"})
        if contender in who.PEERS and (ours := groups.get((file, who.NAMES["pilots"]))):
            table.append(_wins(runs, ours))
    return table


def _wins(peer: Sequence[Row], ours: Sequence[Row]) -> Row:
    """Of the laps that both drove, how many the peer finished sooner than Pilots, or alone."""
    theirs, own = (
        {(row["Instance"], row["Seed"]): float(row["Seconds"]) if int(row["Success"]) else np.inf for row in runs}
        for runs in (peer, ours)
    )
    wins = [theirs[lap] < own[lap] for lap in theirs.keys() & own.keys()]
    return {"Instances": "**that it wins** against Pilots", "Success": f"{sum(wins)} of {len(wins)}"}
