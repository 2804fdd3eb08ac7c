"""One robot killed or cut off.

Endless goals. After half a minute, one robot is out for 60 s; each seed takes the next robot. The others' goals in that
minute are set against their goals in the same minute of a run with no outage. A robot has rejoined if it reaches a goal
within 90 s of its return. A run holds only about a dozen such goals, so the interval, of 95% by Student's t, is wide.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import click
import numpy as np

from benchmarks.runs import grouped, numbers
from benchmarks.section import each, section, seeded
from benchmarks.store import Row
from caql_ros import load_scenario, simulate
from caql_ros.comparison.intervals import interval
from caql_ros.records.events import Arrival, Event
from caql_ros.simulation.loop import Outage

START, SECONDS, TO_REJOIN = 30.0, 60.0, 90.0
KINDS = ("killed", "cut off")


def measure(name: str, seed: int) -> Row:
    """The three runs of one seed."""
    scenario = load_scenario(name)
    robot, end = scenario.names[seed % len(scenario.names)], START + SECONDS
    row: Row = {"Scenario": scenario.name, "Seed": seed, "Robot": robot}
    for kind in ("none", *KINDS):
        outages = [Outage(robot, START, SECONDS, kind == "killed")] if kind in KINDS else []
        events: list[Event] = []
        minutes = (end + TO_REJOIN * len(outages)) / 60
        run = simulate(scenario, minutes=minutes, seed=seed, outages=outages, listen=events.append)
        arrivals = [event for event in events if isinstance(event, Arrival)]
        row[f"Others' goals, {kind}"] = sum(START < a.time <= end and a.robot != robot for a in arrivals)
        row[f"Contacts, {kind}"] = run.summary["contacts"]
        if outages:
            row[f"Rejoined, {kind}"] = int(any(a.time > end and a.robot == robot for a in arrivals))
    return row


@section("Scenario")
@seeded(16)
@click.argument("scenario", default="warehouse")
def main(seeds: range, jobs: int, scenario: str) -> Iterator[Row]:
    return each(measure, ((scenario, seed) for seed in seeds), jobs)


def summary(rows: Sequence[Row]) -> list[Row]:
    """By scenario and kind of outage."""
    table = []
    for (scenario,), runs in grouped(rows, "Scenario").items():
        usual = np.array(numbers(runs, "Others' goals, none"))
        for kind in KINDS:
            goals = np.array(numbers(runs, f"Others' goals, {kind}"))
            table.append(
                {
                    "Scenario": f"`{scenario}`",
                    "Outage": kind,
                    "The others' goals a minute": f"{goals.mean():.1f}",
                    "With no outage": f"{usual.mean():.1f}",
                    "Lost (%)": interval(100 * (usual - goals) / usual.mean()).text(0),
                    "Rejoined": f"{sum(numbers(runs, f'Rejoined, {kind}')):.0f} of {len(runs)}",
                    "Contacts": round(sum(numbers(runs, f"Contacts, {kind}"))),
                }
            )
    return table
