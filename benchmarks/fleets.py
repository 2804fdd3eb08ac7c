"""The fleet scenarios: our robots, each deciding alone, beside two peers, from the same starts."""

from __future__ import annotations

import time
from collections.abc import Callable

import click
import numpy as np

from benchmarks.prioritized import Prioritized
from caql_ros import evaluate, load_scenario, train
from caql_ros.learning.base import Stage
from caql_ros.learning.replay import Replay
from caql_ros.papers.tables import markdown_table
from caql_ros.team.solo_driver import blind_policy

SCENARIOS = ("corridor", "doorway", "give_way", "crossing", "warehouse", "swap16")


class Commanded(Replay):
    """Obeys `policy` if it has one, so that the package's own test can judge a peer."""

    policy: Callable[[np.ndarray], np.ndarray] | None = None

    def stage(self, positions: np.ndarray, robot: int) -> Stage:
        if self.policy is None:
            return super().stage(positions, robot)
        if robot == 0:
            self.moves = self.policy(positions)
        return Stage(np.full((len(positions), 1), robot), np.eye(5)[self.moves[:, robot]])


@click.command(help=__doc__)
@click.argument("scenarios", nargs=-1)
@click.option("--episodes", default=200, show_default=True)
def main(scenarios: tuple[str, ...], episodes: int) -> None:
    rows = []
    for name in scenarios or SCENARIOS:
        team = train(load_scenario(name), learner=f"{__name__}:Commanded")
        learner = team.agents[0].learner
        peers = {"ours": None, "own shortest path": blind_policy(team), "prioritized": Prioritized(learner.plan, 0)}
        for contender, learner.policy in peers.items():
            began = time.process_time()
            found = evaluate(team, episodes, "central" if learner.policy else "abap")
            seconds, done = time.process_time() - began, found.success
            ratio = f"{found.steps[done].mean() / found.solo[done].mean():.2f}" if done.any() else "-"
            figures = f"{done.mean():.1%}", ratio, f"{found.guard_stops.mean():.2f}", f"{seconds:.1f}"
            rows.append([f"`{name}`", contender, *figures])
            click.echo(rows[-1], err=True)
    header = ["Scenario", "Contender", "Success", "Steps / solo, where it succeeds", "Guard stops", "CPU seconds"]
    click.echo(markdown_table(header, rows))


if __name__ == "__main__":
    main()
