import numpy as np
import pytest

from caql_ros.errors import InputError
from caql_ros.games.finite import matrix_game
from caql_ros.games.line import LineGame
from caql_ros.team.phased_play import play_phases


def test_one_state_reaches_the_reference_costs():
    played = play_phases(matrix_game([0, 100], discount=0.5), 1, 100_000, rho=1.0)
    assert -played.q[0][0, 0] == pytest.approx([98.99, 198.99], abs=0.04)


def test_the_learner_splits_as_the_closed_form_does():
    played = play_phases(matrix_game([[0, -1], [-1, 1]]), 10, 200, 1000, inertia=[0.25, 0.75], start=[0, 1])
    first, second = (policies[-1, :, 0] for policies in played.policies)
    assert (first == second).mean() > 0.99
    assert first.mean() == pytest.approx(0.75, abs=0.045)


def test_agents_have_their_own_actions_and_costs():
    game = matrix_game([[0, 0, 0], [1, 1, 1]], [[0, 0, 5], [0, 1, 0]])
    played = play_phases(game, 4, 2000, 10, inertia=0.0)
    assert [np.unique(policies[-1]).tolist() for policies in played.policies] == [[1], [1]]
    assert [q.shape for q in played.q] == [(10, 1, 2), (10, 1, 3)]


def test_line_agents_come_to_agree():
    first, second = play_phases(LineGame(), 10, 4000, 100, rho=0.2).policies
    agree = (first == second).all(axis=-1).mean(axis=1)
    assert agree[0] < 0.15 < 0.4 < agree[-1]


def test_a_quantizer_out_of_range_is_named():
    game = LineGame()
    game.n_cells = (2, 5)
    with pytest.raises(InputError, match="cells of agent 0"):
        play_phases(game, 1, 50, start=[0, 0])
