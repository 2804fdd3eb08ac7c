"""How well a pose lasts on drifting odometry and a noisy scan, among people and teammates."""

from __future__ import annotations

import time
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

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

COLUMNS = (
    "Floor",
    "Seed",
    "Driven (m)",
    "Goals",
    "Median error (cm)",
    "99th percentile",
    "Worst",
    "Longest hold (s)",
    "Contacts",
    "CPU (s)",
)


def floor(map_file: Path | None, robots: int, people: int, seed: int) -> Scenario:
    """Robots and wandering people spread over a Nav2 map; or else `office`."""
    if map_file is None:
        return load_scenario("office")
    content = plain_yaml.parse(starter_scenario(map_file, robots + people, seed=seed).encode())
    content["robots"], others = content["robots"][:robots], content["robots"][robots:]
    scenario = parse_scenario(content, Path(map_file.parent.name))
    walkers = tuple(Person((tuple(other["start"]),)) for other in others)
    return replace(scenario, rehearsal=replace(scenario.rehearsal, people=walkers))


def measure(scenario: Scenario, minutes: float, seed: int) -> list[str]:
    """The figures of one run of Pilots to endless random goals."""
    began = time.process_time()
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
    centimetres = [f"{100 * error:.1f}" for error in np.nanpercentile(errors, [50, 99, 100])]
    spent = time.process_time() - began
    return [f"{driven:.0f}", str(goals), *centimetres, f"{longest:.2f}", str(simulation.contacts), f"{spent:.0f}"]


@click.command(help=f"{__doc__} MAPS are Nav2 maps; without one it uses `office`.")
@click.argument("maps", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--minutes", default=60.0, show_default=True)
@click.option("--robots", default=2, show_default=True)
@click.option("--people", default=4, show_default=True)
@click.option("--seed", "seeds", multiple=True, default=[0], show_default=True)
@click.option("--drift", default=0.03, show_default=True, help="The share by which distances and turns are wrong.")
@click.option("--veer", default=2.0, show_default=True, help="Degrees a metre.")
@click.option("--noise", default=0.02, show_default=True, help="Of a range, in metres. 5% of the beams are lost too.")
def main(
    maps: tuple[Path, ...],
    minutes: float,
    robots: int,
    people: int,
    seeds: tuple[int, ...],
    drift: float,
    veer: float,
    noise: float,
) -> None:
    sensors = {"lidar": LidarModel(noise=noise, dropout=0.05), "odometry": OdometryModel(drift, drift, veer)}
    click.echo(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for map_file in maps or [None]:
        for seed in seeds:
            scenario = floor(map_file, robots, people, seed)
            scenario = replace(scenario, rehearsal=replace(scenario.rehearsal, **sensors))
            click.echo(f"| {scenario.name} | {seed} | {' | '.join(measure(scenario, minutes, seed))} |")


if __name__ == "__main__":
    main()
