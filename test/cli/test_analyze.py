import json

import pytest
from click.testing import CliRunner
from PIL import Image

from caql_ros.cli.main import caql


def analyze(*args):
    return CliRunner().invoke(caql, ["analyze", *map(str, args)])


def test_the_learner_stands_beside_the_closed_form(tmp_path):
    ran = analyze("two_equilibria", "--start", "1,0", "--phase-steps", 200, "--out", tmp_path / "graph.png", "--json")
    result = json.loads(ran.stdout)
    assert result["equilibria"] == [[0, 0], [1, 1]]
    assert result["probability"] == pytest.approx([0.75, 0.25])
    assert result["observed"] == pytest.approx([0.75, 0.25], abs=0.045)
    with Image.open(tmp_path / "graph.png") as picture:
        assert picture.width > 300


def test_a_cycle_is_reported(tmp_path):
    (tmp_path / "pennies.yaml").write_text("payoffs: {a: [[1, 0], [0, 1]], b: [[0, 1], [1, 0]]}\ninertia: 0.5")
    text = analyze(tmp_path / "pennies.yaml", "--trials", 10).stdout
    assert "closed cycle of 4 through [0, 0]       1.0000    1.000" in text
    assert "Not weakly acyclic" in text


def test_a_stochastic_game_lists_an_action_for_each_state(tmp_path):
    # Agent 1 alone chooses: take 1 now, or go to state 1, which pays 5 for going back.
    (tmp_path / "game.yaml").write_text(
        "payoffs: [[[1], [0]], [[5], [0]]]\ndiscount: 0.9\ntransitions: [[[[1, 0]], [[0, 1]]], [[[1, 0]], [[0, 1]]]]"
    )
    result = json.loads(analyze(tmp_path / "game.yaml", "--trials", 50, "--rho", 0.5, "--json").stdout)
    assert result["equilibria"] == [[[1, 0], [0, 0]]]
    assert result["observed"][0] > 0.8


def test_a_start_outside_the_game_is_refused():
    assert "below 2, 2" in str(analyze("two_equilibria", "--start", "0,2").exception)
