import numpy as np

from caql_ros import evaluate
from caql_ros.learning.online import Online
from caql_ros.papers.runs import SETTLED, Setting, Table, as_published
from caql_ros.papers.side_by_side import train_side_by_side
from caql_ros.team.team import Team
from caql_ros.world.simulator import StepSimulator
from caql_ros.world.steps import Steps, pick

ROOM = Table(1, "paper_room", "hard")


def test_runs_side_by_side_learn_what_each_would_alone():
    scenario, rng = as_published(ROOM, Setting()), np.random.default_rng(0)
    simulator, moves = StepSimulator(scenario, rng), rng.integers(4, size=(3000, 2))
    before = simulator.random_starts(3000)
    outcome = simulator.step(before, moves)
    steps = pick(Steps(before, moves, outcome.after, outcome.cut, moves), np.flatnonzero(~outcome.home)[:2700])
    many, alone = Online(scenario, 0, rng), Online(scenario, 0, rng)
    many.qssa = many.new_tables(3)
    second = many.qssa.view(1)
    many.teach(steps, 3)
    alone.observe(pick(steps, slice(1, None, 3)))
    assert alone.qssa.theta.any()
    assert np.array_equal(second.theta, alone.qssa.theta)
    assert np.array_equal(second.counts, alone.qssa.counts)


def test_caql_lies_between_central_control_and_no_coordination():
    teams = [Team.untrained(as_published(ROOM, SETTLED["hard"]), "online", seed) for seed in range(7)]
    train_side_by_side([[team] for team in teams], 100_000, seed=0)
    central, caql, uncoordinated = (
        np.median([evaluate(team, 100, name).returns.mean() for team in teams])
        for name in ("central", "abap", "uncoordinated")
    )
    assert central > caql > uncoordinated + 3
