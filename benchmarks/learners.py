"""The paper's two tasks: steps and CPU seconds to 97% of the optimum, for our learners and their peers."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import takewhile
from typing import Any

import click
import numpy as np

from benchmarks import independent_q, ppo
from benchmarks.paper_task import TASKS, Checkpoint, milestones, score
from caql_ros import load_scenario, train
from caql_ros.papers.optimum import optimum
from caql_ros.papers.tables import markdown_table
from caql_ros.world.scenario import Scenario

TARGET = 0.97
PEERS = {"ppo": ppo, "independent_q": independent_q}
CONTENDERS = {  # the first mark and the budget, in steps
    "replay": (100, 10_000),
    "online": (1_000_000, 1_000_000),
    "independent_q": (20_000, 5_000_000),
    "ppo": (20_000, 5_000_000),
}
SEARCH_SEED = 100

Contender = Callable[[Scenario, int, Iterable[int]], Iterator[Checkpoint]]


def ours(learner: str, scenario: Scenario, seed: int, marks: Iterable[int]) -> Iterator[Checkpoint]:
    """Train from nothing for each mark. Each robot then decides alone, by ABAP."""
    train(scenario, 10, learner)  # Imports are left out, as they are for the peers.
    for mark in marks:
        fresh, began = load_scenario(scenario.name), time.process_time()
        team = train(fresh, mark, learner, seed)
        yield Checkpoint(mark, time.process_time() - began, [team.act])


def race(contender: Contender, scenario: Scenario, seed: int, marks: list[int], target: float) -> list[float]:
    """The steps and seconds at the first mark that meets the target (infinite if none), then those at the end."""
    met: list[float] = []
    needed = (mark for part in (takewhile(lambda _: not met, marks[:-1]), marks[-1:]) for mark in part)
    for checkpoint in contender(scenario, seed, needed):
        result = score(scenario, checkpoint.policies)
        if not met and result.mean_return >= target:
            met += checkpoint[:2]
    return [*(met or [np.inf, np.inf]), *checkpoint[:2], *result]


def _race_rows(task: str, names: Iterable[str], seeds: int, most: int) -> Iterator[list[Any]]:
    scenario = load_scenario(task)
    target = TARGET * optimum(scenario).returns.mean()
    for name in names:
        peer, marks = PEERS.get(name), list(milestones(*(min(steps, most) for steps in CONTENDERS[name])))
        contender = partial(peer.learn, setting=peer.BEST[task]) if peer else partial(ours, name)
        runs = np.array([race(contender, scenario, s, marks, target) for s in range(seeds)])
        steps, seconds, budget, spent, final, crashes, success = np.median(runs, axis=0)
        reached = [f"{steps:,.0f}", f"{seconds:.3g}"] if np.isfinite(steps) else ["never", "never"]
        end = f"{budget:,.0f}", f"{spent:.3g}", f"{final:.1f}", f"{crashes:.2f}", f"{success:.1%}"
        yield [f"`{task}` ({target:.1f})", name, f"{np.isfinite(runs[:, 0]).sum()} of {seeds}", *reached, *end]


def _search_rows(task: str, names: Iterable[str]) -> Iterator[list[Any]]:
    scenario = load_scenario(task)
    for name in PEERS.keys() & names:
        for setting in PEERS[name].SEARCHED:
            found = PEERS[name].learn(scenario, SEARCH_SEED, PEERS[name].SEARCH_MARKS, setting)
            yield [
                f"`{task}`",
                name,
                setting,
                *(f"{score(scenario, c.policies)[0]:.1f} in {c.seconds:.1f} s" for c in found),
            ]


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(CONTENDERS)))
@click.option("--task", "tasks", type=click.Choice(TASKS), multiple=True, default=TASKS)
@click.option("--seeds", default=3, show_default=True)
@click.option("--budget", default=5_000_000, show_default=True, help="The most steps that any contender gets.")
@click.option("--search", is_flag=True, help="Try every setting of the peers instead.")
def main(names: tuple[str, ...], tasks: tuple[str, ...], seeds: int, budget: int, search: bool) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    header = ["Task (target)", "Contender", "Seeds that reach it", "Steps to it", "Seconds to it"]
    header += ["All steps", "All seconds", "Final return", "Crashes", "Success"]
    if search:
        header = ["Task", "Peer", "Setting", "Return part way", "Return at the end"]
    rows = []
    for task in tasks:
        for row in (
            _search_rows(task, names or PEERS) if search else _race_rows(task, names or CONTENDERS, seeds, budget)
        ):
            click.echo(row, err=True)
            rows.append(row)
    click.echo(markdown_table(header, rows))


if __name__ == "__main__":
    main()
