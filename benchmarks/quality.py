"""How well the default learner does: the paper's tasks, the built-in fleets, generated floors and given maps."""

from __future__ import annotations

import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click
import numpy as np

from benchmarks.floor_plans import floor_plan
from caql_ros import evaluate, load_scenario, starter_scenario, train
from caql_ros.papers.tables import markdown_table
from caql_ros.world.scenario import Scenario

FLEET_HEADER = ["Scenario", "Starts", "Success", "Steps / solo", "Guard stops", "Training, CPU s", "Training, MB"]


def paper() -> str:
    """Ten seeds of 20,000 episodes."""
    rows = []
    for name in ("paper_room", "paper_corridor"):
        for steps in (10_000, 1000):
            found = [evaluate(train(load_scenario(name), steps, seed=seed), 20_000, seed=seed) for seed in range(10)]
            returns, crashes = [f.returns.mean() for f in found], max(f.crashes.mean() for f in found)
            rows.append([f"`{name}`", steps, f"{np.median(returns):.2f}", f"{min(returns):.2f}", f"{crashes:.3f}"])
    return markdown_table(["Task", "Steps", "Median return", "Worst seed", "Crashes, worst seed"], rows)


def _rows(label: str, make: Callable[[], Scenario], episodes: int, starts: tuple[str, ...]) -> list[list[str]]:
    began = time.process_time()
    team = train(make())
    cost = [f"{time.process_time() - began:.1f}", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}"]
    rows = []
    for start in starts:
        found = evaluate(team, episodes, starts=start)
        ratio, stops = found.steps.mean() / found.solo.mean(), found.guard_stops.mean()
        rows.append([label, start, f"{found.success.mean():.1%}", f"{ratio:.2f}", f"{stops:.2f}", *cost])
    return rows


def _measured(label: str, make: Callable[[], Scenario], episodes: int = 200, both: bool = False) -> list[list[str]]:
    """Table rows, from a process of their own so that the peak memory is this scenario's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(_rows, label, make, episodes, ("random", "scenario")[: 1 + both]).result()


def builtin() -> str:
    """1,000 episodes on `room` and `corridor`, and 200 on the fleets."""
    counts = {"room": 1000, "corridor": 1000} | dict.fromkeys(
        ("doorway", "give_way", "crossing", "warehouse", "swap16"), 200
    )
    rows = [r for name, n in counts.items() for r in _measured(f"`{name}`", partial(load_scenario, name), n, True)]
    return markdown_table(FLEET_HEADER, rows)


def plans() -> str:
    """Fifty generated floors, 200 episodes each."""
    rates = [evaluate(train(floor_plan(seed)), 200).success.mean() for seed in range(1000, 1050)]
    return markdown_table(["Floors", "Success", "Worst floor"], [[50, f"{np.mean(rates):.1%}", f"{min(rates):.1%}"]])


def area() -> str:
    """Four robots on generated floors of 64 and 640 m²."""
    rows = [r for m2 in (64, 640) for r in _measured(f"{m2} m²", partial(floor_plan, 0, 4, m2**0.5), 50)]
    return markdown_table(FLEET_HEADER, rows)


def on_map(path: Path, robots: int) -> list[list[str]]:
    """The scenario that `caql init` writes for a map. A MovingAI cell is 0.6 m."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "map_scenario.yaml")
        file.write_text(starter_scenario(path, robots, cell=0.6 if path.suffix == ".map" else None, folder=folder))
        return _measured(f"`{path.name}`, {robots} robots", partial(load_scenario, file))


TABLES = {table.__name__: table for table in (builtin, area, paper, plans)}  # A child inherits the peak memory.


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--map", "maps", type=(Path, int), multiple=True, help="A map and a number of robots.")
def main(tables: tuple[str, ...], maps: tuple[tuple[Path, int], ...]) -> None:
    for name in tables or ([] if maps else TABLES):
        click.echo(TABLES[name]())
    if maps:
        click.echo(markdown_table(FLEET_HEADER, [row for path, robots in maps for row in on_map(path, robots)]))


if __name__ == "__main__":
    main()
