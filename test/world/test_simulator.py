import numpy as np
import pytest

from caql_ros import load_scenario
from caql_ros.world.floor import WAIT, E, N, W
from caql_ros.world.rewards import judge
from caql_ros.world.simulator import StepSimulator


def simulator(name):
    return StepSimulator(load_scenario(name), np.random.default_rng(0))


@pytest.mark.parametrize(
    ("after", "reward"),
    [
        ([[0.9, 1.0], [0.1, 0.9]], 20),
        ([[0.89, 1.0], [0.1, 0.9]], 0),
        ([[0.5, 0.95], [0.59, 0.9]], -10),
        ([[0.5, 1.0], [0.5, 0.9]], 0),
    ],
)
def test_the_papers_reward(after, reward):
    assert judge(load_scenario("paper_corridor"), np.array(after))[0] == reward


def test_a_point_moves_a_uniform_length():
    after = (
        simulator("paper_room").step(np.tile([[0.2, 0.2], [0.9, 0.5]], (20_000, 1, 1)), np.full((20_000, 2), E)).after
    )
    assert np.quantile(after[:, 0, 0] - 0.2, [0, 0.25, 0.5, 1]) == pytest.approx([0, 0.075, 0.15, 0.3], abs=0.004)
    assert (after[:, 1, 0] > 1 - 1e-12).mean() == pytest.approx(2 / 3, abs=0.02)


def test_random_starts_are_uniform_over_the_ring():
    starts = simulator("paper_corridor").random_starts(20_000).reshape(-1, 2)
    assert np.abs(starts - 0.5).max(1).min() >= 0.4 - 1e-5
    assert (starts[:, 1] > 0.9).mean() == pytest.approx(0.1 / 0.36, abs=0.01)


def test_a_conflict_stops_both_discs_and_a_wall_costs_nothing():
    before = np.array([[[2.0, 4.5], [2.6, 4.5]], [[2.0, 4.8], [3.0, 4.5]], [[2.0, 4.5], [2.4, 4.5]]])
    outcome = simulator("corridor").step(before, np.array([[E, W], [N, WAIT], [E, WAIT]]))
    assert outcome.cut.tolist() == [[True, True], [False, False], [True, False]]
    assert outcome.reward.tolist() == [-11, -1, -11]
    assert (outcome.after[[0, 2]] == before[[0, 2]]).all()
    assert outcome.after[1, 0, 1] == pytest.approx(5 - 0.174)


def test_random_walks_never_break_a_clearance():
    world = simulator("warehouse")
    positions = world.random_starts(50)
    for _ in range(60):
        positions = world.step(positions, world.rng.integers(5, size=(50, 8))).after
        gaps = np.linalg.norm(positions[:, :, None] - positions[:, None], axis=-1) + np.eye(8)
        assert gaps.min() > 0.348 - 1e-8
        assert world.scenario.floor.distance(positions).min() > 0.174 - 1e-5
