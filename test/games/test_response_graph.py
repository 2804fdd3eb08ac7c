import numpy as np

from caql_ros.games.best_replies import best_replies
from caql_ros.games.finite import matrix_game
from caql_ros.games.response_graph import edges, is_weakly_acyclic, longest_path, path_lengths


def test_the_edges_of_a_coordination_game():
    assert set(edges(best_replies(matrix_game(np.eye(2))))) == {(0, 2, 0), (0, 1, 3), (1, 1, 0), (1, 2, 3)}


def test_the_climbing_game_is_climbed_one_response_at_a_time():
    replies = best_replies(matrix_game([[11, -30, 0], [-30, 7, 6], [0, 0, 5]]))
    assert path_lengths(replies).tolist() == [[0, 1, 1], [1, 0, 1], [1, 1, 2]]
    assert longest_path(replies) == 2


def test_tied_optima_need_the_bias_set():
    payoffs = np.array([[1, 1], [0, 0]])
    replies = best_replies(matrix_game(payoffs))
    assert not is_weakly_acyclic(replies)
    assert longest_path(replies, bias=payoffs == 1) == 1


def test_matching_pennies_is_not_weakly_acyclic():
    assert not is_weakly_acyclic(best_replies(matrix_game(np.eye(2), -np.eye(2))), bias=True)
