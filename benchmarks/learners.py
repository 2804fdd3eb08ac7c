"""Learning with no model, beside PPO.

The paper's two tasks, for learners that are all given only sampled steps and rewards. They share one core, one batched
simulator and one test of 1,000 episodes. The target is 97% of the optimum's return. A peer is tested whenever its steps
have grown by a quarter, and `online` only at its budget. Figures are medians over the seeds, and seconds are CPU
seconds of learning. A peer wins wherever its return is higher, or it reaches the target sooner.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from itertools import takewhile

import click
import numpy as np

from benchmarks.paper_task import TASKS, Checkpoint, milestones, score
from benchmarks.section import section
from benchmarks.store import Row
from caql_ros import load_scenario, train
from caql_ros.papers.optimum import optimum
from caql_ros.world.scenario import Scenario

TARGET = 0.97
PEERS = ("ppo", "independent_q")  # Modules here. PPO needs Stable-Baselines3, so each is imported when it is run.
CONTENDERS = {  # the first mark and the budget, in steps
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


def _race_rows(task: str, names: Iterable[str], seeds: int, most: int) -> Iterator[Row]:
    scenario = load_scenario(task)
    target = TARGET * optimum(scenario).returns.mean()
    for name in names:
        peer = import_module(f"benchmarks.{name}") if name in PEERS else None
        marks = list(milestones(*(min(steps, most) for steps in CONTENDERS[name])))
        contender = partial(peer.learn, setting=peer.BEST[task]) if peer else partial(ours, name)
        runs = np.array([race(contender, scenario, s, marks, target) for s in range(seeds)])
        steps, seconds, budget, spent, final, crashes, _ = np.median(runs, axis=0)
        yield {
            "Task": f"`{task}`",
            "Contender": name,
            "Seeds that reach the target": f"{np.isfinite(runs[:, 0]).sum()} of {seeds}",
            "Steps to it": f"{steps:,.0f}" if np.isfinite(steps) else "never",
            "Seconds to it": f"{seconds:.3g}" if np.isfinite(steps) else "never",
            "All steps": f"{budget:,.0f}",
            "All seconds": f"{spent:.3g}",
            "Final return": f"{final:.1f}",
            "Crashes": f"{crashes:.2f}",
        }


def _search(task: str, name: str) -> None:
    scenario, peer = load_scenario(task), import_module(f"benchmarks.{name}")
    for setting in peer.SEARCHED:
        found = peer.learn(scenario, SEARCH_SEED, peer.SEARCH_MARKS, setting)
        returns = (f"{score(scenario, each.policies).mean_return:.1f} in {each.seconds:.1f} s" for each in found)
        click.echo(f"{task}, {setting}: {', then '.join(returns)}")


@section("Task", "Contender")
@click.argument("names", nargs=-1, type=click.Choice(list(CONTENDERS)))
@click.option("--task", "tasks", type=click.Choice(TASKS), multiple=True, default=TASKS)
@click.option("--seeds", default=3)
@click.option("--budget", default=5_000_000, help="The most steps that any contender gets.")
@click.option("--search", is_flag=True, help="Print the return of every setting of the peers instead.")
def main(names: tuple[str, ...], tasks: tuple[str, ...], seeds: int, budget: int, search: bool) -> Iterator[Row]:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for task in tasks:
        if search:
            for name in sorted(set(PEERS) & set(names or PEERS)):
                _search(task, name)
        else:
            yield from _race_rows(task, names or CONTENDERS, seeds, budget)
