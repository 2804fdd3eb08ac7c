"""A robot's CPU time in a small and a large team.

Endless goals on a square floor with a pillar every 2.4 m, whose area grows with the team. Only
`Pilot.drive` is timed, after the first ten seconds.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import click

from benchmarks.runs import TimedPilot
from benchmarks.section import section
from benchmarks.store import Row
from caql_ros import parse_scenario, simulate
from caql_ros.simulation.team_size import with_robots
from caql_ros.world.scenario import Scenario

PITCH, PILLAR, CELL = 2.4, 0.6, 0.6  # Metres.
WARM_UP = 10  # Seconds.


def pillared_hall(robots: int, seed: int) -> Scenario:
    """A hall with one bay of `PITCH` by `PITCH` for each robot."""
    side = CELL * math.ceil(math.sqrt(robots) * PITCH / CELL - 1e-9)
    lines = [2 * CELL + PITCH * k for k in range(round(side / PITCH))]
    pillars = [[x, y, x + PILLAR, y + PILLAR] for x in lines for y in lines]
    first = {"name": "robot1", "model": "burger", "start": [CELL / 2, CELL / 2]}
    world = {"size": [side, side], "cell": CELL, "obstacles": pillars}
    return with_robots(parse_scenario({"world": world, "robots": [first]}), robots, seed)


def measure(robots: int, seconds: int, seed: int) -> Row:
    """One run."""
    scenario, pilots, spent = pillared_hall(robots, seed), [], []

    def driver(briefing: Scenario, name: str) -> TimedPilot:
        pilots.append(TimedPilot(briefing, name, seed))
        return pilots[-1]

    def each_second(_: int) -> None:
        spent.append(sum(pilot.total for pilot in pilots))

    run = simulate(scenario, minutes=(WARM_UP + seconds) / 60, seed=seed, driver=driver, progress=each_second)
    return {
        "Robots": robots,
        "Free m² a robot": f"{scenario.free_area / robots:.1f}",
        "Seconds timed": len(spent) - WARM_UP,
        "CPU ms a robot a second": round(1000 * (spent[-1] - spent[WARM_UP - 1]) / robots / (len(spent) - WARM_UP), 2),
        "Contacts": run.summary["contacts"],
    }


@section()
@click.option("--robots", "teams", type=click.IntRange(1, 100), multiple=True, default=(10, 100))
@click.option("--robot-seconds", default=6000, help="Each team is timed for this long over its size.")
@click.option("--seed", default=0)
def main(teams: tuple[int, ...], robot_seconds: int, seed: int) -> Iterator[Row]:
    first = None
    for robots in teams:
        row = measure(robots, math.ceil(robot_seconds / robots), seed)
        first = first or row["CPU ms a robot a second"]
        yield row | {"Against the first": f"{row['CPU ms a robot a second'] / first:.2f}"}
