"""From the files to a first move, and a new goal.

A fresh process imports the package, reads the scenario that `caql init` writes for the map, and drives one Pilot until
it commands a move. Its CPU seconds and peak memory are a robot's, without ROS. Then the whole team drives, while one
robot stands idle and is given five goals in turn. The delay is in simulated seconds until its wheels turn. The longest
tick, in CPU time, is over the second after each new goal: one of over 0.3 s would make a robot pause.
"""

from __future__ import annotations

import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click
import numpy as np

from benchmarks.floor_plans import map_scenario
from benchmarks.runs import TimedPilot, peak_megabytes
from benchmarks.section import section
from benchmarks.store import Row
from caql_ros import Pilot, load_scenario
from caql_ros.jobs.endless import EndlessGoals
from caql_ros.motion.unicycle import TICK
from caql_ros.simulation.loop import Simulation
from caql_ros.world.scenario import Scenario

GOALS = 5
SECOND = round(1 / TICK)  # Ticks.
PATIENCE = 10 * SECOND


def first_move(file: Path) -> Row:
    """What this process has used by the time that its Pilot moves."""
    scenario = load_scenario(file)
    pilot, poses = Pilot(scenario, scenario.names[0]), [(*robot.start, robot.heading) for robot in scenario.robots]
    if not any(any(pilot.drive(tick * TICK, poses, scenario.goals)) for tick in range(PATIENCE)):
        raise click.ClickException(f"{scenario.name}: the first robot did not move: {pilot.status.text}")
    return {"CPU seconds to a first move": f"{time.process_time():.2f}", "MB": peak_megabytes()}


def new_goals(scenario: Scenario) -> Row:
    """The worst over `GOALS` new goals of the first robot."""
    simulation, goals, dealer = Simulation(scenario, TimedPilot), scenario.goals.copy(), EndlessGoals(scenario)
    delays, longest = [], np.zeros(len(goals))
    for _ in range(GOALS):
        goals[0] = np.nan
        for _ in range(2 * SECOND):
            simulation.tick(goals)
        goals[0], moving = dealer.next_job(0).stops[0].place.point, []
        while len(moving) < (SECOND if any(moving) else PATIENCE):
            simulation.tick(goals)
            moving.append(any(simulation.world.velocities[0]))
            longest = np.maximum(longest, [driver.latest for driver in simulation.drivers])
        delays.append(TICK * (moving.index(True) + 1) if any(moving) else np.inf)
    return {
        "New goal: worst delay (s)": f"{max(delays):.2f}",
        "Its longest tick (s)": f"{longest[0]:.3f}",
        "The others' longest tick (s)": f"{longest[1:].max():.3f}",
    }


@section("Map", "Robots")
@click.argument("maps", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--robots", type=click.IntRange(2, 100), default=32)
def main(maps: tuple[Path, ...], robots: int) -> Iterator[Row]:
    for map_file in maps:
        fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        with tempfile.TemporaryDirectory() as folder, fresh:
            file = map_scenario(map_file, robots, Path(folder))
            scenario, start = load_scenario(file), fresh.submit(first_move, file).result()
        yield (
            {"Map": map_file.name, "Robots": robots, "Free m²": round(scenario.free_area)} | start | new_goals(scenario)
        )
