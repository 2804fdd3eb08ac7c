"""The return of `online` with its default settings on the paper's tasks, under central play."""

from __future__ import annotations

import click
import numpy as np

from benchmarks.paper_task import TASKS
from caql_ros import evaluate, load_scenario, train
from caql_ros.papers.tables import markdown_table

EPISODES = 5_000


@click.command(help=__doc__)
@click.option("--seeds", default=20, show_default=True)
def main(seeds: int) -> None:
    rows = []
    for task in TASKS:
        for steps in (10_000, 1_000_000):
            teams = (train(load_scenario(task), steps, "online", seed) for seed in range(seeds))
            returns = [evaluate(team, EPISODES, "central", seed).returns.mean() for seed, team in enumerate(teams)]
            low, median, high = np.percentile(returns, [25, 50, 75])
            rows.append([f"`{task}`", f"{steps:,}", f"{median:.1f}", f"{low:.1f} to {high:.1f}", f"{min(returns):.1f}"])
    click.echo(markdown_table(["Task", "Steps", "Median return", "Quartiles", "Worst"], rows))


if __name__ == "__main__":
    main()
