import numpy as np

from caql_ros import load_scenario
from caql_ros.papers.runs import _SideBySide
from caql_ros.team.team import Team
from caql_ros.world.simulator import StepSimulator
from caql_ros.world.steps import Steps, pick


def test_runs_side_by_side_learn_what_each_would_alone():
    scenario, rng = load_scenario("paper_room"), np.random.default_rng(0)
    simulator, moves = StepSimulator(scenario, rng), rng.integers(4, size=(3000, 2))
    before = simulator.random_starts(3000)
    outcome = simulator.step(before, moves)
    steps = pick(Steps(before, moves, outcome.after, outcome.cut, moves), np.flatnonzero(~outcome.home)[:2700])
    many = _SideBySide(scenario, 0, rng)
    many.begin(3)
    many.observe(steps)
    alone = Team.untrained(scenario, "online").agents[0].learner
    alone.observe(pick(steps, slice(1, None, 3)))
    assert alone.qssa.theta.any()
    assert np.array_equal(many.qssa.theta[1], alone.qssa.theta[0])
