"""How long a pose lasts.

Pilots drive to endless random goals in `caql simulate`, among wandering people. Each knows only its odometry, whose
distances and turns are off by a steady share and which veers, and its noisy scan, which loses 5% of its beams. The
error is the distance from the pose that a robot shares to the true one, at every tick. The simulated walls are exactly
the map's, and a scan is taken in an instant, so a real floor will give larger errors.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.section import each, section, seeded
from caql_ros import Pilot, load_scenario, plain_yaml
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.endless import EndlessGoals
from caql_ros.motion.unicycle import TICK
from caql_ros.records.events import Arrival
from caql_ros.simulation.loop import Simulation
from caql_ros.world.rehearsal import LidarModel, OdometryModel, Person
from caql_ros.world.scenario import Scenario
from caql_ros.world.scenario_file import parse_scenario
from caql_ros.world.starter import starter_scenario


def floor(map_file: Path | None, robots: int, people: int, seed: int) -> Scenario:
    """Robots and wandering people spread over a Nav2 map; or else `office`."""
    if map_file is None:
        return load_scenario("office")
    content = plain_yaml.parse(starter_scenario(map_file, robots + people, seed=seed).encode())
    content["robots"], others = content["robots"][:robots], content["robots"][robots:]
    scenario = parse_scenario(content, Path(map_file.parent.name))
    walkers = tuple(Person((tuple(other["start"]),)) for other in others)
    return replace(scenario, rehearsal=replace(scenario.rehearsal, people=walkers))


def measure(scenario: Scenario, minutes: float, seed: int) -> dict[str, object]:
    """The figures of one run of Pilots to endless random goals."""
    simulation = Simulation(scenario, lambda briefing, name: Pilot(briefing, name, seed=seed), seed)
    dispatcher = Dispatcher(scenario, EndlessGoals(scenario, seed))
    errors = np.empty((round(60 * minutes / TICK), len(scenario.robots)))
    held, longest, driven, goals = np.zeros(len(scenario.robots)), 0.0, 0.0, 0
    for row in errors:
        events = dispatcher.tick(simulation.now, simulation.reported, [pilot.status for pilot in simulation.drivers])
        goals += sum(isinstance(event, Arrival) for event in events)
        simulation.tick(dispatcher.goals)
        row[:] = np.linalg.norm(simulation.reported[:, :2] - simulation.world.poses[:, :2], axis=1)
        held = (held + TICK) * np.isnan(row)
        longest = max(longest, held.max())
        driven += TICK * sum(speed for speed, _ in simulation.world.velocities)
    median, most, worst = (f"{100 * error:.1f}" for error in np.nanpercentile(errors, [50, 99, 100]))
    return {
        "Floor": scenario.name,
        "Seed": seed,
        "Driven (m)": round(driven),
        "Goals": goals,
        "Median error (cm)": median,
        "99th percentile": most,
        "Worst": worst,
        "Longest hold (s)": f"{longest:.2f}",
        "Contacts": simulation.contacts,
    }


@section("Floor", "Seed")
@seeded(1)
@click.argument("maps", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--minutes", default=60.0, show_default=True)
@click.option("--robots", default=2, show_default=True)
@click.option("--people", default=4, show_default=True)
@click.option("--drift", default=0.03, show_default=True, help="The share by which distances and turns are wrong.")
@click.option("--veer", default=2.0, show_default=True, help="Degrees a metre.")
@click.option("--noise", default=0.02, show_default=True, help="Of a range, in metres.")
def main(
    maps: tuple[Path, ...],
    minutes: float,
    robots: int,
    people: int,
    seeds: range,
    jobs: int,
    drift: float,
    veer: float,
    noise: float,
) -> Iterator[dict[str, object]]:
    sensors = {"lidar": LidarModel(noise=noise, dropout=0.05), "odometry": OdometryModel(drift, drift, veer)}
    cases = [(floor(map_file, robots, people, seed), seed) for map_file in maps or [None] for seed in seeds]
    runs = [(replace(case, rehearsal=replace(case.rehearsal, **sensors)), minutes, seed) for case, seed in cases]
    yield from each(measure, runs, jobs)
