"""Named scenarios.

One lap of each scenario file on the command line, for each seed. Success and the limit are as for
[laps](#laps-beside-orca), with 900 s unless the command says otherwise.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import click

from benchmarks.runs import grouped, lap_figures, one_lap
from benchmarks.section import each, section, seeded
from benchmarks.store import Row
from caql_ros import load_scenario
from caql_ros.world.scenario import Scenario


def measure(scenario: Scenario, seed: int, time_limit: float) -> Row:
    """One lap."""
    return {"Scenario": scenario.name, **one_lap(scenario, seed, time_limit)}


@section("Scenario")
@seeded(20)
@click.argument("files", nargs=-1, required=True)
@click.option("--time-limit", default=900.0, help="Simulated seconds for a lap.")
def main(seeds: range, jobs: int, files: tuple[str, ...], time_limit: float) -> Iterator[Row]:
    scenarios = [load_scenario(file) for file in files]
    return each(measure, ((scenario, seed, time_limit) for scenario in scenarios for seed in seeds), jobs)


def summary(rows: Sequence[Row]) -> list[Row]:
    """By scenario."""
    return [{"Scenario": f"`{name}`", **lap_figures(runs)} for (name,), runs in grouped(rows, "Scenario").items()]
