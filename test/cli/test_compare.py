"""`caql compare`, and the statistics under it."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image

from caql_ros import Comparison, InputError, load_scenario
from caql_ros.comparison.intervals import interval
from caql_ros.comparison.summary import means, write_points
from caql_ros.comparison.trials import Point

OWN = """
import numpy as np
from caql_ros.learning.base import Learner, Stage

class Homing(Learner):
    def stage(self, positions, robot):
        ends = positions[:, robot, None] + 0.3 * self.scenario.floor.directions[: self.scenario.n_moves]
        return Stage(np.full((len(positions), 1), robot), -10 * np.linalg.norm(ends - self.goals[robot], axis=-1))

class North:
    def __init__(self, agent):
        pass

    def choose(self, game, states, rng):
        return np.zeros(len(states), int)

class Bare:
    choose = North.choose

class Values(North):
    def choose(self, game, states, rng):
        return game.q.max(2)

class Backwards(North):
    def choose(self, game, states, rng):
        return np.full(len(states), -1)

class NoWait(Learner):
    def stage(self, positions, robot):
        return Stage(np.full((len(positions), 1), robot), np.zeros((len(positions), 4)))
"""


def rows(path):
    with path.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_an_interval_is_students():
    assert interval([1, 2, 3]) == pytest.approx((2, 2 - 4.3027 / 3**0.5, 2 + 4.3027 / 3**0.5), abs=1e-4)
    assert interval([7]) == (7, None, None)


def test_a_difference_is_taken_seed_by_seed():
    scores = {"a": [0, 10, 50], "b": [1, 11, 51]}
    points = [Point("s", name, "abap", k, 1, {"return": scores[name][k]}) for name in scores for k in range(3)]
    first, second = means(points)
    assert "difference" not in first.figures and second.figures["difference"] == (1, 1, 1)
    assert second.figures["return"].low < 0


def test_own_learners_and_coordinators_run_in_worker_processes(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    words = "compare paper_room --learner replay --learner own:Homing --coordinator abap --coordinator own:North"
    words += " --seeds 2 --steps 10 --steps 50 --episodes 10 --jobs 2 --json"
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path[1:]])}
    ran = subprocess.run([sys.executable, "-m", "caql_ros", *words.split()], cwd=tmp_path, env=env, capture_output=True)
    assert ran.returncode == 0, ran.stderr
    last = {(m["learner"], m["coordinator"]): m["figures"] for m in json.loads(ran.stdout)["means"]}
    assert last["own:Homing", "abap"]["success"]["mean"] > 0.5 > last["own:Homing", "own:North"]["success"]["mean"]
    assert last["own:Homing", "abap"]["return"] != last["replay", "abap"]["return"]

    where = {"learner": "own:Homing", "coordinator": "abap", "steps": "50", "figure": "return"}.items()
    seeds = [float(row["value"]) for row in rows(tmp_path / "comparison/runs.csv") if where <= row.items()]
    [mean] = [row for row in rows(tmp_path / "comparison/summary.csv") if where <= row.items()]
    assert len(set(seeds)) == 2 and [float(mean[key]) for key in ("mean", "low", "high")] == list(interval(seeds))
    with Image.open(tmp_path / "comparison/curves.png") as picture:
        assert picture.width > 400


@pytest.mark.parametrize(
    ("learner", "coordinator", "cause"),
    [
        ("Homing", "Bare", r"needs `__init__\(self, agent\)`"),
        ("Homing", "Values", r"of the shape \(3, 5\)"),
        ("Homing", "Backwards", "from 0 to 4"),
        ("NoWait", "North", "a robot has 5 moves"),
    ],
)
def test_a_mistake_in_a_users_class_is_named(learner, coordinator, cause, tmp_path, monkeypatch):
    (tmp_path / "slips.py").write_text(OWN)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match=cause):
        Comparison([load_scenario("room")], [f"slips:{learner}"], [f"slips:{coordinator}"], [0], [10], 3).run(1)


def test_pilots_are_scored_by_their_goals_in_each_period():
    points = Comparison([load_scenario("room")], ["none"], seeds=[0], minutes=1).run(jobs=1)
    assert [point.experience for point in points] == [0.25, 0.5, 0.75, 1]
    assert 4 < sum(point.figures["goals_per_minute"] for point in points) / 4 < 40


def test_a_name_is_no_formula(tmp_path):
    scenario = replace(load_scenario("paper_room"), name="=1+1")
    write_points(Comparison([scenario], seeds=[0], steps=[0], episodes=1).run(1), "steps", tmp_path / "runs.csv")
    assert rows(tmp_path / "runs.csv")[0]["scenario"] == "'=1+1"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"learners": ["repaly"]}, "unknown learner"),
        ({"learners": "replay"}, "give a list"),
        ({"learners": ["none"]}, "is for --minutes"),
        ({"coordinators": ["abap", "abap"]}, "twice"),
        ({"coordinators": ["argmax"]}, "unknown coordinator"),
        ({"coordinators": ["os:getcwd"]}, "choose"),
        ({"coordinators": ["absent:Mine"]}, "cannot be imported"),
        ({"coordinators": ["own:North"], "minutes": 1}, "only a built-in"),
        ({"learners": ["online"], "minutes": 1}, "random goals"),
        ({"minutes": float("nan")}, "has an end"),
    ],
)
def test_bad_input_is_refused_before_any_work(given, cause):
    with pytest.raises(InputError, match=cause):
        Comparison([load_scenario("room")], **given)
