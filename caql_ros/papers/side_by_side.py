"""Many runs of Algorithm 1 at once.

The updates of one run cannot be batched, but those of independent runs can. Virtual plays do not touch θ, so one run's
table also serves any number of teams that differ only in ε and in ABAP's settings.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from caql_ros.learning.online import Online
from caql_ros.team.team import Team
from caql_ros.team.training import restarted
from caql_ros.world.simulator import StepSimulator
from caql_ros.world.steps import Steps

VIRTUAL_PLAYS = 25_000
"""The most that a team makes, since a play costs ten updates. They are spread evenly over the training: a convention
outlasts the history that made it, so the plays of the early steps matter at the end."""


def train_side_by_side(runs: Sequence[Sequence[Team]], steps: int, seed: int) -> None:
    """Train untrained `online` teams of points by uniform moves. The teams of one run come to share one table."""
    scenario, rng = runs[0][0].scenario, np.random.default_rng([seed, 4, steps])
    learner, simulator = Online(scenario, 0, rng), StepSimulator(scenario, rng)
    learner.qssa = learner.new_tables(len(runs))
    for run, teams in enumerate(runs):
        for team in teams:
            own = team.agents[0].learner
            assert isinstance(own, Online)
            own.qssa = learner.qssa.view(run)
    stride = math.ceil(steps / VIRTUAL_PLAYS)
    positions = simulator.random_starts(len(runs) * learner.parallel)  # Episode e belongs to run e mod len(runs).
    for batch, done in enumerate(range(0, steps, learner.parallel)):
        positions = positions[: len(runs) * (steps - done)]
        if batch % stride == 0:
            for run, teams in enumerate(runs):
                own_positions = positions[run :: len(runs)]
                for team in teams:
                    team.agents[0].remember(own_positions, team.act(own_positions))
        moves = rng.integers(scenario.n_moves, size=positions.shape[:2])
        outcome = simulator.step(positions, moves)
        learner.teach(Steps(positions, moves, outcome.after, outcome.cut, moves), len(runs))
        positions = restarted(simulator, outcome)
