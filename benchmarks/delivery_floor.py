"""The deliveries' scenario on any map, and their figures from a run's record."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import numpy as np
import psutil
import yaml

from benchmarks.store import Row
from caql_ros import Pilot, load_record, parse_scenario, starter_scenario
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.records import events
from caql_ros.simulation.loop import Simulation
from caql_ros.simulation.views import Link
from caql_ros.values.limit import solo_seconds
from caql_ros.world.rehearsal import Rehearsal
from caql_ros.world.scenario import Place, Scenario

ROBOTS, PLACES = 4, 8
OPEN_JOBS = 2 * ROBOTS  # Enough to keep every robot busy.
DWELL = 3.0  # Seconds at each end of a delivery.
COMPARED = 200  # Deliveries at most, evenly spread over the run, that are driven again alone.
BOX = 0.2  # Half of the box's width, in metres.


def floor_options(command: Callable) -> Callable:
    """The arguments that both benchmarks of deliveries take."""
    for option in (
        click.argument("map_file", metavar="[MAP]", default="sample_house"),
        click.option("--cell", type=float, help="For a MovingAI map: a cell's width in metres."),
        click.option("--tolerance", default=0.05, help="The scenario's goal_tolerance."),
        click.option("--seed", default=0),
        click.option("--record", type=click.Path(path_type=Path), help="A new folder in which to keep the record."),
    ):
        command = option(command)
    return command


def write_scenario(map_file: str, cell: float | None, tolerance: float, folder: Path, seed: int) -> Path:
    """Robots and places as `caql init` spreads them, a heading at each place, a box, and a person who wanders."""
    rng, file = np.random.default_rng(seed), folder / "deliveries.yaml"
    data = yaml.safe_load(starter_scenario(map_file, ROBOTS, cell=cell, folder=folder, seed=seed, places=PLACES))
    data["places"] = {name: [*point, int(rng.integers(-180, 180))] for name, point in data["places"].items()}
    box, *_, person = _by_traffic(parse_scenario(data, file), rng).tolist()
    data["goal_tolerance"] = tolerance
    data["rehearsal"] = {
        "boxes": [[box[0] - BOX, box[1] - BOX, box[0] + BOX, box[1] + BOX]],
        "people": [{"path": [person]}],
        "lidar": True,
    }
    file.write_text(yaml.safe_dump(data))
    return file


def delivery(scenario: Scenario, rng: np.random.Generator) -> list[str]:
    """Two different places."""
    return rng.choice(list(scenario.places), 2, replace=False).tolist()


def figures(folder: Path) -> list[tuple[str, str]]:
    """The rows of a table, from the true poses and the jobs' events."""
    record = load_record(folder)
    scenario, set_off, drives, misses, turns = record.scenario, {}, [], [], []
    changes = record.of(events.JobChange)
    for change in changes:
        if change.state not in ("assigned", "done"):
            continue
        index = scenario.index(change.robot)
        pose = record.poses[min(record.times.searchsorted(change.time), len(record.times) - 1), index]
        stops = [scenario.place(name) for name in change.places]
        if change.state == "assigned":
            set_off[change.job] = change.time, pose
        elif change.job in set_off:
            began, start = set_off[change.job]
            drives.append((change.time - began - DWELL * len(stops), index, start, stops))
            misses.append(math.dist(pose[:2], stops[-1].point))
            turns.append(abs(math.degrees(math.remainder(pose[2] - stops[-1].heading, math.tau))))
    ratios = [seconds / _alone(scenario, *job) for seconds, *job in drives[:: math.ceil(len(drives) / COMPARED)]]
    endings = [change for change in changes if change.state in events.ENDINGS]
    sent = {change.job: change.time for change in reversed(changes)}
    outcomes = Counter(f"{end.state} ({end.reason})" if end.reason else end.state for end in endings)
    hours = record.summary["seconds"] / 3600
    return [
        ("Jobs sent, and ended", f"{len(sent)}, {len(endings)}"),
        ("How they ended", ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())),
        ("Simulated hours; jobs done an hour", f"{hours:.2f}; {outcomes['done'] / hours:.0f}"),
        ("Longest from sent to ended", f"{max(end.time - sent[end.job] for end in endings):.0f} s"),
        (
            "Driving time over the limit: median, 90th percentile",
            "{:.2f}, {:.2f}".format(*np.quantile(ratios, [0.5, 0.9])),
        ),
        ("Arrival: median, worst", f"{np.median(misses):.3f} m, {max(misses):.3f} m"),
        ("Heading: median, worst", f"{np.median(turns):.1f}°, {max(turns):.1f}°"),
        ("Contacts", str(record.summary["contacts"])),
    ]


def own_megabytes(process: psutil.Process) -> float:
    """The memory that a process has allocated. The system may drop libraries' pages, which would hide its growth."""
    memory = process.memory_info()
    return (memory.rss - memory.shared) / 1e6


def table(map_file: str, measured: list[tuple[str, str]]) -> list[Row]:
    """The section's rows. A file that is just called `map` goes by its folder's name."""
    file = Path(map_file)
    name = file.resolve().parent.name if file.stem == "map" else file.stem
    return [{"Map": name, "What": what, "Measured": value} for what, value in measured]


def _alone(scenario: Scenario, index: int, pose: np.ndarray, stops: list[Place]) -> float:
    """The seconds that a robot takes over these stops with exact poses, no teammates and nothing in its way."""
    x, y, heading = pose.tolist()
    robot = replace(scenario.robots[index], start=(x, y), goal=(x, y), heading=heading)
    empty = replace(scenario, robots=(robot,), rehearsal=Rehearsal())
    simulation, dispatcher = Simulation(empty, partial(Pilot, learn=False), link=Link(0, 0, 0)), Dispatcher(empty)
    job, (pilot,) = dispatcher.submit(stops), simulation.drivers
    while not job.ended:
        dispatcher.tick(simulation.now, simulation.reported, [pilot.status])
        pilot.goal_heading = dispatcher.headings[0]
        simulation.tick(dispatcher.goals)
    if job.state != "done":
        raise click.ClickException(f"a robot alone did not finish a delivery: {job.text}")
    return job.seconds


def _by_traffic(scenario: Scenario, rng: np.random.Generator) -> np.ndarray:
    """Open points that are clear of the places and starts. Those on most ways between two places come first."""
    places = [place.point for place in scenario.places.values()]
    points = scenario.floor.to_map(scenario.free_space(0).sample(scenario.grounds[0][1], 1000, rng)).round(2)
    apart = np.linalg.norm(points[:, None] - np.vstack([places, scenario.starts]), axis=-1).min(1)
    points = points[np.argsort(-np.minimum(scenario.floor.distance(points), apart / 1.5))[:200]]
    to_go = np.array([[solo_seconds(scenario, 0, (*point, 0), place) for point in points] for place in places])
    traffic = sum(
        to_go[a] + to_go[b] < solo_seconds(scenario, 0, (*places[a], 0), places[b]) + 2
        for a, b in itertools.combinations(range(len(places)), 2)
    )
    return points[np.argsort(-traffic, kind="stable")]
