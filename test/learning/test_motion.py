import numpy as np
import pytest

from caql_ros import load_scenario, train
from caql_ros.learning.motion import Motion, driven_moves
from caql_ros.world.floor import UNIT


def learned(scenario, steps):
    return Motion.fit(scenario, 0, driven_moves(scenario, steps, [0, 1]), 5000, 0.7).spread(50)


def test_walls_do_not_bias_the_learned_length():
    scenario = load_scenario("paper_corridor")
    shifts = learned(scenario, train(scenario).agents[0].learner.experience)
    assert shifts.mean(1) == pytest.approx(0.15 * UNIT[:4], abs=0.008)


def test_length_and_drift_come_from_the_poses_and_not_from_cut_moves():
    scenario = load_scenario("room")
    steps = train(scenario, 2000).agents[0].learner.experience
    after = steps.before + UNIT[steps.moves] @ np.array([[0.1, 0.02], [-0.02, 0.1]])
    after[::2], steps.cut[::2] = steps.before[::2] + 0.01, True
    assert learned(scenario, steps._replace(after=after))[2].mean(0) == pytest.approx([0.1, 0.02])
