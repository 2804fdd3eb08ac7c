"""A rough link.

Laps in one run, there and back in turn. The rough link has 3 cm of noise and 0.25 s of delay, and each robot misses
20% of the poses. The usual one has 1 cm, 0.1 s and no loss.
"""

from __future__ import annotations

from collections.abc import Iterator

import click

from benchmarks.section import section
from benchmarks.store import Row
from caql_ros import load_scenario, simulate
from caql_ros.simulation.views import Link

LINKS = {"usual": Link(), "rough": Link(noise=0.03, delay=0.25, loss=0.2)}


@section("Scenario", "Link")
@click.argument("scenario", default="crossing")
@click.option("--laps", type=click.IntRange(min=1), default=200, help="On the rough link. The usual one gets a tenth.")
@click.option("--seed", default=0)
def main(scenario: str, laps: int, seed: int) -> Iterator[Row]:
    loaded = load_scenario(scenario)
    for name, count in (("usual", max(1, laps // 10)), ("rough", laps)):
        run = simulate(loaded, count, seed=seed, link=LINKS[name], time_limit=300 * count).summary
        yield {
            "Scenario": loaded.name,
            "Link": name,
            "Laps": f"{run['laps']} of {count}",
            "Median seconds": run["median_lap"],
            "Worst": max(run["lap_seconds"], default=""),
            "Contacts": run["contacts"],
            "Failure": run["failure"],
        }
