"""Each disc on its own shortest way, blind to the others: the yardstick for a team's steps."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from caql_ros.learning.replay import Replay
from caql_ros.team.team import Team
from caql_ros.team.training import train
from caql_ros.world.simulator import StepSimulator

_MAX_STEPS = 3000  # About 600 m of driving: a robot that is not home by then is stuck.


def blind_policy(team: Team) -> Callable[[np.ndarray], np.ndarray]:
    """Positions (E, N, 2) -> the moves (E, N) that would be best if each robot were alone.

    They come from `replay`'s one-robot tables, which are trained for the purpose if the team has none.
    """
    from caql_ros.learning.step_tables.team_tables import TeamTables

    own = team.agents[0].learner
    learner = (
        own if isinstance(own, Replay) and team.steps else train(team.scenario, learner="replay").agents[0].learner
    )
    assert isinstance(learner, Replay) and isinstance(learner.plan, TeamTables)
    learner.aim(own.goals, own.active)
    return learner.plan.blind()


def solo_steps(team: Team, world: StepSimulator, begin: np.ndarray) -> np.ndarray:
    """(E,): the steps of the slowest robot from `begin` (E, N, 2), when robots pass through each other."""
    floor, policy = world.scenario.floor, blind_policy(team)
    positions, steps = begin.copy(), np.zeros(len(begin))
    for _ in range(_MAX_STEPS):
        live = np.flatnonzero(~world.scenario.at_goal(positions).all(1))
        if not len(live):
            break
        positions[live] = floor.to_map(world.drive(floor.to_floor(positions[live]), policy(positions[live])))
        steps[live] += 1
    return steps
