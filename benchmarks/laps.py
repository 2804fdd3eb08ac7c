"""Laps, beside ORCA.

One lap from each built-in scenario's starts, for each seed. A success has every robot within 0.2 m of its goal at
once, in at most 300 s, and no contact. Seconds are those of the successes. The limit is the slowest robot's lap when a
Pilot drives it alone, with the same moves; for ORCA, which moves at any angle, with eight.
"""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence

import click

from benchmarks import contenders as who
from benchmarks.runs import grouped, lap_figures, median, numbers, one_lap, successes
from benchmarks.section import each, section, seeded
from benchmarks.store import Row
from caql_ros import load_scenario
from caql_ros.world.scenario import Scenario

SCENARIOS = ("room", "corridor", "doorway", "give_way", "crossing", "warehouse", "swap16")
OURS, PEER = who.NAMES["pilots8"], who.NAMES["orca"]


def measure(scenario: Scenario, contender: str, seed: int, time_limit: float) -> Row:
    """One lap."""
    lap = one_lap(scenario, seed, time_limit, **who.arguments(contender, scenario, seed))
    return {"Scenario": scenario.name, "Contender": who.NAMES[contender], **lap}


@section("Scenario", "Contender")
@seeded(10)
@click.argument("scenarios", nargs=-1)
@who.option("pilots", "pilots8")
@click.option("--time-limit", default=300.0, help="Simulated seconds for a lap.")
def main(
    seeds: range, jobs: int, scenarios: tuple[str, ...], contenders: tuple[str, ...], time_limit: float
) -> Iterator[Row]:
    entries = [(who.entered(one, load_scenario(name)), one) for name in scenarios or SCENARIOS for one in contenders]
    return each(measure, ((*entry, seed, time_limit) for entry in entries for seed in seeds), jobs)


def summary(rows: Sequence[Row]) -> list[Row]:
    """By scenario and contender. ORCA's rows say who wins, and the last row compares the times over all."""
    table, ratios = [], []
    for (scenario,), of_scenario in grouped(rows, "Scenario").items():
        groups = {contender: runs for (contender,), runs in grouped(of_scenario, "Contender").items()}
        for contender in filter(groups.get, who.NAMES.values()):
            figures = lap_figures(groups[contender])
            del figures["Failed"]
            limit = median(numbers(groups[contender], "Limit"))
            table.append({"Scenario": f"`{scenario}`", "Contender": contender, "Limit": limit, **figures})
            if contender == PEER and OURS in groups:
                table[-1]["Against `moves: 8`"], ratio = _verdict(groups[OURS], groups[PEER])
                ratios += [ratio] * bool(ratio)
    if ratios:
        mean = f"Our seconds are {statistics.geometric_mean(ratios):.3f} × ORCA's, in the geometric mean"
        table.append({"Scenario": f"The {len(ratios)} in which both finish every lap", "Against `moves: 8`": mean})
    return table


def _verdict(ours: Sequence[Row], theirs: Sequence[Row]) -> tuple[str, float | None]:
    """Who wins; and our median over theirs, if both finish every lap."""
    shares = [len(successes(runs)) / len(runs) for runs in (ours, theirs)]
    if shares[0] != shares[1]:
        return "ORCA finishes fewer" if shares[0] > shares[1] else "**ORCA wins**: it finishes more", None
    if not shares[0]:
        return "Neither finishes", None
    our_time, their_time = (statistics.median(numbers(successes(runs), "Seconds")) for runs in (ours, theirs))
    lead = our_time - their_time
    text = f"**ORCA wins** by {lead:.1f} s" if lead > 0 else f"ORCA is {-lead:.1f} s slower"
    return text, our_time / their_time if shares[0] == 1 else None
