import numpy as np
import pytest

from caql_ros import load_scenario
from caql_ros.learning.coarse import coarse_partition, joint_features
from caql_ros.world.simulator import StepSimulator


@pytest.mark.parametrize("sigma", [0.0, 0.5])
@pytest.mark.parametrize(("name", "sets"), [("paper_room", 81), ("paper_corridor", 64)])
def test_the_papers_sets_are_a_partition(name, sets, sigma):
    scenario = load_scenario(name)
    points = StepSimulator(scenario, np.random.default_rng(0)).random_starts(60_000 if sigma == 0 else 100)
    cells, weights = joint_features([coarse_partition(scenario, k, sigma=sigma) for k in (0, 1)], points)
    assert np.unique(cells).tolist() == list(range(sets))
    assert weights.min() >= 0
    assert weights.sum(axis=1) == pytest.approx(1)


def test_a_point_on_an_inner_wall_is_in_its_corridor():
    partition = coarse_partition(load_scenario("paper_corridor"), 0)
    on_wall = np.array([[0.1, 0.15], [0.9, 0.15], [0.85, 0.1], [0.85, 0.9], [0.9, 0.9]])
    inside = np.array([[0.05, 0.5], [0.95, 0.5], [0.5, 0.05], [0.5, 0.95], [0.95, 0.95]])
    assert (partition.cell(on_wall) == partition.cell(inside)).all()


def test_the_heaviest_kernel_is_the_hard_cell():
    scenario, points = load_scenario("paper_room"), np.random.default_rng(0).random((2000, 2))
    soft = coarse_partition(scenario, 1, sigma=0.5).weights(points)[1]
    assert (soft.argmax(axis=1) == coarse_partition(scenario, 1).cell(points)).all()
    assert soft.max(axis=1).min() < 0.5


def test_cell_splits_only_the_wide_sets():
    lines = coarse_partition(load_scenario("paper_room"), 0, cell=0.4).lines
    assert lines[0] == pytest.approx([0, 0.1, 0.5, 0.9, 1], abs=1e-6)


def test_each_rounded_corner_of_a_disc_has_its_own_cell():
    partition = coarse_partition(load_scenario("corridor"), 0)
    corners = np.array([[0.85, 0.85], [0.85, 4.15], [4.15, 0.85], [4.15, 4.15]])
    cells = partition.cell(corners)
    assert np.abs(partition.low[cells] + partition.span[cells] / 2 - corners).max() < 0.1
