import numpy as np
import pytest

from caql_ros.coordination.bap import play_bap

CLIMBING = [[11, -30, 0], [-30, 7, 6], [0, 0, 5]]
PENALTY = [[10, 0, -100], [0, 2, 0], [-100, 0, 10]]


@pytest.mark.parametrize("payoffs", [CLIMBING, PENALTY, [[1, 1], [0, 0]], np.eye(6).reshape(2, 3, 6)[..., :4]])
def test_every_trial_settles_on_one_optimum(payoffs):
    table = np.array(payoffs)
    plays = play_bap(table, rounds=300, trials=1000)
    assert (table[tuple(plays[-1].T)] == table.max()).all()
    assert (plays[-20:] == plays[-1]).all()


def test_no_tied_optimum_is_favoured():
    assert np.bincount(play_bap(PENALTY, trials=1000)[-1, :, 0]) == pytest.approx([500, 0, 500], abs=60)
