"""No command writes over what it has read, and no file that it reads can run code."""

import os
import subprocess
import sys

import pytest
from PIL import Image

from caql_ros import load_scenario, save_team, train

SCENARIO = "world: {map: floor.yaml}\nrobots: [{name: a, model: burger, start: [0.5, 0.5], goal: [1.5, 1.5]}]\n"
PLUGIN = """
from pathlib import Path
from caql_ros.learning.replay import Replay
Path("imported").touch()
class Mine(Replay): pass
def near(states, past, weights): return abs(states[:, None] - past).sum((2, 3))
"""


@pytest.fixture
def lab(tmp_path, old_record):
    Image.new("L", (40, 40), 254).save(tmp_path / "floor.png")
    (tmp_path / "floor.yaml").write_text(
        "{image: floor.png, resolution: 0.05, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.2}"
    )
    (tmp_path / "lab.yaml").write_text(SCENARIO)
    (tmp_path / "mine.py").write_text(PLUGIN)
    (tmp_path / "game.svg").write_text("payoffs: [[1, 0], [0, 1]]")
    (tmp_path / "soft.png").symlink_to("floor.png")
    os.link(tmp_path / "floor.png", tmp_path / "hard.png")
    save_team(train(load_scenario(tmp_path / "lab.yaml"), 0), tmp_path / "team.gif")
    old_record.rename(tmp_path / "record")
    return tmp_path


def caql(folder, line):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(folder), *filter(None, sys.path)])}
    command = [sys.executable, "-B", "-m", "caql_ros", *line.split()]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "imported"}


@pytest.mark.parametrize(
    "line",
    [
        "check lab.yaml --out floor.png",
        "check lab.yaml --out soft.png",
        "check lab.yaml --out hard.png",
        "world lab.yaml --out record/../lab.yaml",
        "train lab.yaml --out floor.yaml",
        "train lab.yaml --learner mine:Mine --out mine.py",
        "train room --from record --out record/steps.jsonl",
        "train lab.yaml --out record/policy.npz",
        "report record --out record/run.json",
        "animate team.gif --out team.gif",
        "analyze game.svg --out game.svg",
    ],
)
def test_an_input_or_a_records_file_is_never_the_output(lab, line):
    before = contents(lab)
    result = caql(lab, line)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert "overwrite the input" in result.stderr or "belongs to the record" in result.stderr
    assert contents(lab) == before


def test_an_earlier_output_is_replaced_but_a_pipe_is_not(lab):
    (lab / "lab.sdf").write_text("old")
    os.mkfifo(lab / "pipe")
    assert [caql(lab, f"world lab.yaml --out {out}").returncode for out in ("lab.sdf", "pipe")] == [0, 2]
    assert "<sdf" in (lab / "lab.sdf").read_text() and (lab / "pipe").is_fifo()


@pytest.mark.parametrize(
    ("key", "name"), [("learning: {learner: '%s'}", "mine:Mine"), ("abap: {similarity: '%s'}", "mine:near")]
)
def test_a_file_runs_outside_code_only_when_the_user_names_it(lab, key, name):
    (lab / "lab.yaml").write_text(SCENARIO + key % name)
    for line in ("train lab.yaml --steps 10 --out mine.npz", "eval mine.npz --episodes 1"):
        refused = caql(lab, line)
        assert (refused.returncode, (lab / "imported").exists()) == (2, False)
        assert "--allow" in refused.stderr
        assert caql(lab, f"{line} --allow {name}").returncode == 0
        (lab / "imported").unlink()


def test_an_installed_learner_is_found_by_its_entry_point(lab):
    (lab / "mine-1.dist-info").mkdir()
    (lab / "mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    (lab / "mine-1.dist-info/entry_points.txt").write_text("[caql_ros.learners]\nmine = mine:Mine\n")
    (lab / "lab.yaml").write_text(SCENARIO + "learning: {learner: mine}")
    assert caql(lab, "train lab.yaml --steps 10 --out mine.npz").returncode == 0
    assert caql(lab, "eval mine.npz --episodes 1").returncode == 0
    assert (lab / "imported").exists()
