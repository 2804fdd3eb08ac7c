"""The papers' tasks and learners.

A team is trained in the step simulator for each seed, and tested from random starts under ABAP unless the command says
otherwise. The optimum is by value iteration with the true motion. `replay` is given the floor plan and the reward, so
its rows measure planning more than learning. In the TurtleBots' scenarios, an episode fails when the team goes round
in circles, and a lap can fail so too. Rows with no count of seeds are from version 0.1.0. Its
`python -m benchmarks.online` tested 5,000 episodes under central play, and found optima of 39.8 and 37.4.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import click
import numpy as np

from benchmarks.paper_task import TASKS
from benchmarks.section import each, section, seeded
from benchmarks.store import Row
from caql_ros import evaluate, load_scenario, train
from caql_ros.papers.optimum import optimum


def measure(task: str, learner: str, steps: int, coordinator: str, episodes: int, seed: int) -> Row:
    """One team's test."""
    return evaluate(train(load_scenario(task), steps, learner, seed), episodes, coordinator, seed).summary()


@cache
def best(task: str) -> float:
    """The optimum's mean return."""
    return float(optimum(load_scenario(task)).returns.mean())


@section("Scenario", "Learner", "Steps")
@seeded(10)
@click.argument("scenarios", nargs=-1)
@click.option("--learner", default="replay")
@click.option("--steps", "budgets", type=click.IntRange(min=0), multiple=True, default=[10_000])
@click.option("--coordinator", default="abap")
@click.option("--episodes", type=click.IntRange(min=1), default=2000)
def main(
    seeds: range,
    jobs: int,
    scenarios: tuple[str, ...],
    learner: str,
    budgets: tuple[int, ...],
    coordinator: str,
    episodes: int,
) -> Iterator[Row]:
    for task in scenarios or TASKS:
        for steps in budgets:
            tests = list(each(measure, ((task, learner, steps, coordinator, episodes, seed) for seed in seeds), jobs))
            returns, scenario = [test["return_mean"] for test in tests], load_scenario(task)
            row = {"Scenario": f"`{scenario.name}`", "Learner": f"`{learner}`", "Steps": f"{steps:,}"}
            row["Seeds"] = str(len(seeds))
            if scenario.is_points:
                figures = {"Median return": np.median(returns), "Worst seed": min(returns), "Optimum": best(task)}
                yield row | {name: f"{figure:.2f}" for name, figure in figures.items()}
            else:
                yield row | {"Success": f"{np.mean([test['success_rate'] for test in tests]):.1%}"}
