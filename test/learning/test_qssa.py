import numpy as np
import pytest

from caql_ros.learning.qssa import QSSA, Features, error_bound, non_vanishing, one_over_n


def at(*weights):
    return Features(np.array([[[0, 1]]]), np.array([[weights]], float))


def updated(per_cell):
    tables = QSSA(1, 3, 2, one_over_n, per_cell)
    tables.theta[0] = [[4, 1], [8, 20], [6, 1]]
    tables.update(at(0.25, 0.75), np.array([[0]]), np.array([[2.0]]), at(0, 1), 0.5)
    assert tables.counts.tolist() == [[2, 1]]
    assert tables.theta[0, :, 1].tolist() == [1, 20, 1]
    return tables.theta[0, :, 0]


def test_equation_9_decays_every_cell():
    assert updated(per_cell=False) == pytest.approx([2 + 0.125 * 12, 4 + 0.375 * 12, 3])


def test_per_cell_moves_only_the_active_cells_by_their_own_visits():
    assert updated(per_cell=True) == pytest.approx([4 + 0.25 / 1.25 * 8, 8 + 0.75 / 1.75 * 4, 6])


def test_the_non_vanishing_step_falls_to_its_floor():
    assert non_vanishing(0.1, 3)(np.array([1, 4, 1e12])) == pytest.approx([1, 0.55, 0.1])


def test_the_bound_falls_from_one_and_follows_the_least_tried_action():
    counts = np.c_[np.geomspace(1, 1e8, 500), np.full(500, 1e9)]
    bound = error_bound(counts)
    assert bound[0] == 1
    assert (np.diff(bound) < 0).all()
    assert bound[-1] == pytest.approx(np.sqrt(np.log(np.log(1e8) + 0.58) / 1e8), rel=0.03)
