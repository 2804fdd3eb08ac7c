"""Endless goals, beside PIBT.

Each robot gets a new random goal on arrival. Goals are counted in the minutes shown, and the interval is of 95% over
the seeds. The limit is for robots that pass through each other: sampled shortest trips, at the pace at which a lone
Pilot drives its own for half an hour. Speed is simulated over CPU time, for the whole team on one core. Memory is the
peak of that process.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence

import click
import numpy as np

from benchmarks import contenders as who
from benchmarks.floor_plans import named_floor
from benchmarks.limits import ghost_rate
from benchmarks.runs import grouped, median, numbers, peak_megabytes
from benchmarks.section import each, section, seeded
from benchmarks.store import Row
from caql_ros import simulate
from caql_ros.comparison.intervals import interval
from caql_ros.records.events import Arrival, Event
from caql_ros.simulation.team_size import with_robots
from caql_ros.world.scenario import Scenario


def measure(floor: Scenario, robots: int, contender: str, seed: int, first: float, last: float, rate: float) -> Row:
    """One run. `rate` is the limit for one robot."""
    scenario, began = with_robots(floor, robots, seed), time.process_time()
    events: list[Event] = []
    run = simulate(scenario, minutes=last, seed=seed, listen=events.append, **who.arguments(contender, scenario, seed))
    goals = sum(isinstance(event, Arrival) and event.time > 60 * first for event in events)
    return {
        "Floor": scenario.name,
        "Robots": robots,
        "Minutes": f"{first:g} to {last:g}",
        "Contender": who.NAMES[contender],
        "Seed": seed,
        "Goals a minute": round(goals / (last - first), 2),
        "Limit": round(robots * rate, 2),
        "Given up": run.summary["goals_given_up"],
        "Contacts": run.summary["contacts"],
        "× real time": round(run.summary["seconds"] / (time.process_time() - began), 2),
        "MB": peak_megabytes(),
        "Failure": run.failure,
    }


@section("Floor", "Robots", "Contender")
@seeded(10)
@click.argument("floor", default="aisles")
@who.option("pilots", "no-learn")
@click.option("--robots", "teams", type=click.IntRange(1, 100), multiple=True, default=(16, 32))
@click.option("--minutes", type=(float, float), default=(20, 40), help="Between which goals are counted.")
def main(
    seeds: range,
    jobs: int,
    floor: str,
    contenders: tuple[str, ...],
    teams: tuple[int, ...],
    minutes: tuple[float, float],
) -> Iterator[Row]:
    if not 0 <= minutes[0] < minutes[1]:
        raise click.BadParameter("give the first minute, and then a later one.", param_hint="--minutes")
    floors = {one: who.entered(one, named_floor(floor, 1)) for one in contenders}
    rates = {moves: ghost_rate(one, *minutes) for moves, one in {one.moves: one for one in floors.values()}.items()}
    cases = (
        (scenario, robots, one, seed, *minutes, rates[scenario.moves])
        for seed in seeds
        for robots in teams
        for one, scenario in floors.items()
    )
    return each(measure, cases, jobs)


def summary(rows: Sequence[Row]) -> list[Row]:
    """By floor, team and contender."""
    table = []
    for (floor, robots), of_team in grouped(rows, "Floor", "Robots").items():
        groups = {contender: runs for (contender,), runs in grouped(of_team, "Contender").items()}
        means = {contender: np.mean(numbers(runs, "Goals a minute")) for contender, runs in groups.items()}
        for contender in filter(groups.get, who.NAMES.values()):
            runs, limit = groups[contender], np.mean(numbers(groups[contender], "Limit"))
            lead = means.get(who.NAMES["pilots"], np.nan) / means[contender]
            verdict = f"{lead:.2f}" + f": **{contender} wins**" * bool(lead < 1 and contender in who.PEERS)
            table.append(
                {
                    "Floor": f"`{floor}`",
                    "Robots": robots,
                    "Minutes": runs[0]["Minutes"],
                    "Contender": contender,
                    "Seeds": len(runs),
                    "Goals a minute": interval(numbers(runs, "Goals a minute")).text(1),
                    "Of the limit": f"{means[contender] / limit:.0%} of {limit:.1f}",
                    "Pilots / this": "" if np.isnan(lead) or contender == who.NAMES["pilots"] else verdict,
                    "Given up": round(sum(numbers(runs, "Given up"))),
                    "Contacts": round(sum(numbers(runs, "Contacts"))),
                    "× real time": median(numbers(runs, "× real time")),
                    "MB": round(max(numbers(runs, "MB"))),
                }
            )
    return table
