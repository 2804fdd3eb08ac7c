import numpy as np
import pytest

from caql_ros.games.best_replies import best_replies
from caql_ros.games.finite import FiniteGame, matrix_game


def test_small_differences_count_beside_large_payoffs():
    replies = best_replies(matrix_game([[1e12, 0], [0, 1e-12]]))
    assert replies.all(axis=0).tolist() == [[True, False], [False, True]]


@pytest.mark.parametrize("seed", range(4))
def test_a_best_reply_has_the_best_value_from_every_state(seed):
    rng = np.random.default_rng(seed)
    game = FiniteGame(rng.normal(size=(2, 2, 2, 3)), rng.dirichlet([0.3, 0.3], (2, 2, 3)), (0.9, 0.6))
    values = np.empty((2, *game.n_policies, 2))
    for agent, *numbers in np.ndindex(values.shape[:-1]):
        played = (np.arange(2), *(game.policy(k, np.array(number)) for k, number in enumerate(numbers)))
        flow = np.eye(2) - game.discounts[agent] * game.transitions[played]
        values[(agent, *numbers)] = np.linalg.solve(flow, game.payoffs[agent][played])
    expected = [(values[k] >= values[k].max(axis=k, keepdims=True) - 1e-10).all(axis=-1) for k in range(2)]
    assert (best_replies(game) == expected).all()


def test_ties_survive_rounding():
    rng = np.random.default_rng(0)
    game = FiniteGame(np.full((2, 3, 2, 2), 0.1), rng.dirichlet([1] * 3, (3, 2, 2)), (0.999, 0.9))
    assert best_replies(game).all()
