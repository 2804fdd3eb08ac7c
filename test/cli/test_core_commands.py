import json
import subprocess
import sys

import pytest


@pytest.fixture
def caql(tmp_path):
    def run(*words):
        return subprocess.run([sys.executable, "-m", "caql_ros", *words], cwd=tmp_path, capture_output=True, text=True)

    return run


def test_the_list_of_commands_has_whole_sentences(caql):
    listed = caql("--help").stdout.partition("Commands:")[2]
    assert "simulate" in listed and "..." not in listed


def test_from_a_map_to_a_tested_policy(caql, tmp_path):
    (tmp_path / "hall.map").write_text("height 3\nwidth 4\nmap\n....\n.@@.\n....\n")
    assert caql("init", "hall.map", "--cell", "0.6").returncode == 0
    facts = json.loads(caql("check", "scenario.yaml", "--json").stdout)
    assert facts["free_area"] == pytest.approx(3.6)
    assert facts["motion"]["robot1"]["width_to_pass"] == pytest.approx(0.696)
    assert (
        json.loads(caql("train", "scenario.yaml", "--out", "a.npz", "--steps", "777", "--json").stdout)["steps"] == 777
    )
    (tmp_path / "hall.map").unlink()
    assert json.loads(caql("eval", "a.npz", "--episodes", "20", "--json").stdout)["success_rate"] == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["check", "coridor"], "Did you mean 'corridor'"),
        (["eval", "scenario.yaml"], "not a policy file"),
        (["init", "hall.map"], "exists already"),
    ],
)
def test_bad_input_is_one_line_and_loses_nothing(caql, tmp_path, words, cause):
    (tmp_path / "scenario.yaml").write_text("mine")
    result = caql(*words)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr
    assert (tmp_path / "scenario.yaml").read_text() == "mine"
