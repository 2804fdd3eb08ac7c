import numpy as np
import pytest

from caql_ros import load_scenario
from caql_ros.learning.partitions import HardPartition, HatPartition, grid_lines
from caql_ros.learning.step_tables.cells import Cells
from caql_ros.world.floor import Floor

THIN_WALL = Floor(np.array([0.0, 0, 1, 1]), np.array([[0.52, 0, 0.53, 0.8]]))
LINES = grid_lines(THIN_WALL, 0.25, np.array([[0.9, 0.9]]))


@pytest.mark.parametrize("kind", [HardPartition, HatPartition])
def test_weights_sum_to_one_and_stay_on_their_side_of_a_wall(kind):
    partition, rng = kind(THIN_WALL, LINES), np.random.default_rng(0)
    left, right = rng.uniform(0, [0.52, 0.8], (2000, 2)), rng.uniform([0.53, 0], [1, 0.8], (2000, 2))
    assert partition.weights(left)[1].sum(1) == pytest.approx(1)
    assert (partition.matrix(left) @ partition.matrix(right).T).max() == 0


def test_touching_a_wall_and_the_goal_have_cells_of_their_own():
    cells = HardPartition(THIN_WALL, LINES).cell(np.array([[0.52, 0.1], [0.519, 0.1], [0.899, 0.95], [0.901, 0.95]]))
    assert len(set(cells)) == 4


def test_a_doors_lane_has_its_own_cells_well_before_the_door():
    cells = Cells(load_scenario("doorway").free_space(0), 0.1)
    blocked, lane, also_lane = cells.cell(np.array([[1.85, 1.17], [1.85, 1.18], [1.86, 1.19]]))
    assert blocked != lane == also_lane
