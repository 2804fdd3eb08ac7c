import numpy as np
import pytest

from caql_ros.errors import InputError
from caql_ros.games.game_file import load_game


def load(tmp_path, text):
    (tmp_path / "game.yaml").write_text(text)
    return load_game(tmp_path / "game.yaml")


def test_agents_keep_the_order_of_the_payoffs(tmp_path):
    game, agents, inertia = load(tmp_path, "payoffs: {b: [[1, 2]], a: [[3, 4e0]]}\ninertia: {a: 0.1, b: 0.2}")
    assert (agents, inertia) == (["b", "a"], (0.2, 0.1))
    assert game.payoffs.tolist() == [[[[1, 2]]], [[[3, 4]]]]


def test_transitions_add_a_state_index(tmp_path):
    text = "payoffs: [[[1], [2]], [[3], [4]]]\ndiscount: 0.5\ntransitions: [[[[1, 0]], [[0, 1]]], [[[0, 1]], [[1, 0]]]]"
    game = load(tmp_path, text).game
    assert game.n_policies == (4, 1)
    states, actions = np.array([0, 0, 1, 1]), np.array([[0, 1, 0, 1], [0] * 4])
    assert game.step(states, actions, np.random.default_rng(0)).tolist() == [0, 1, 1, 0]
    assert game.costs(states, actions, states)[1].tolist() == [-1, -2, -3, -4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("payoff: [[1]]", "Did you mean 'payoffs'"),
        ("payoffs: []", "not empty"),
        ("payoffs: [[1, 2], [3]]", r"payoffs\[1\]: give a list of 2"),
        ("payoffs: [[1, .nan]]", r"payoffs\[0\]\[1\]"),
        ("payoffs: [[1 2]]", "commas"),
        ("payoffs: {a: [[1]]}", "one level an agent"),
        ("payoffs: [[1]]\ninertia: 1.5", "inertia"),
        ("payoffs: [[1]]\ninertia: [0.5]", "one for each of agent1, agent2"),
        ("payoffs: {a: [[1]], b: [[1]]}\ninertia: {a: 0, c: 0}", "unknown agent 'c'"),
        ("payoffs: [[1]]\ndiscount: 0.5\ntransitions: [[[0.5]]]", r"transitions\[0\]\[0\].*sum to 1"),
        (f"payoffs: {[[[0, 0]] * 2] * 10}\ndiscount: 0.5\ntransitions: []", "1,048,576 joint policies"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, text)
