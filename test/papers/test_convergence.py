import numpy as np
import pytest

from caql_ros.games.best_replies import optimal_actions
from caql_ros.papers.convergence import MDP, fixed_point, track_errors


def test_per_cell_with_a_set_a_state_aims_at_q_star_and_equation_9_does_not():
    best = optimal_actions(MDP.payoffs, MDP.transitions[None], 0.95)[0].argmax(axis=1)
    played = np.arange(3), best
    value = np.linalg.solve(np.eye(3) - 0.95 * MDP.transitions[played], MDP.payoffs[0][played])
    assert fixed_point(np.eye(3), 0.95, per_cell=True).max(axis=1) == pytest.approx(value)
    assert (fixed_point(np.eye(3), 0.95, per_cell=False).max(axis=1) < value / 10).all()


@pytest.mark.parametrize("per_cell", [True, False])
def test_theorem_3_holds_at_a_low_discount_and_fails_at_a_high_one(per_cell):
    low, high = track_errors(per_cell, 20_000, seed=0)
    assert low.relative[-1] < 0.02
    assert low.over_bound[6:].max() < 1.5 * low.over_bound[:6].max()
    assert high.relative[-1] < high.relative[0]
    assert high.over_bound[-1] > 2 * high.over_bound[0]
