"""What a Pilot starts from, and the checkpoints that it writes."""

from pathlib import Path

import numpy as np
import open_floor
import pytest

from caql_ros import InputError, Pilot, load_scenario, load_team, simulate, train
from caql_ros.learning import replay
from caql_ros.team.policy_file import write_policy

FORMAT_1 = Path(__file__).parents[1] / "team/policy_format_1.npz"


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """Of a robot that has driven over a rug that reaches from wall to wall."""
    folder = tmp_path_factory.mktemp("kept")
    rehearsal = {"slow_floor": [{"box": [0.8, 0, 1.3, 3], "factor": 0.4}]}
    simulate(open_floor.load(open_floor.APART, rehearsal=rehearsal), 2, checkpoints=folder)
    return folder / "a.npz"


def knows_the_rug(pilot):
    memory = pilot.memory()
    slow = memory["starts"][memory["slowness"] > 0.1]
    return len(slow) > 0 and 0.7 < slow[:, 0].mean() < 1.4


def test_a_pilot_keeps_a_file_of_format_1_whole_and_solves_none_of_its_tables(tmp_path, monkeypatch):
    old = load_team(FORMAT_1)
    monkeypatch.setattr(replay, "_new_plan", None)
    for policy in (FORMAT_1, old):
        assert not simulate(old.scenario, 1, policy=policy).failure
    write_policy(Pilot(old.scenario, old.scenario.names[0], policy=FORMAT_1).checkpoint(), tmp_path / "new.npz")
    with np.load(FORMAT_1) as before, np.load(tmp_path / "new.npz") as after:
        assert all(np.array_equal(before[key], after[key]) for key in before.files if key != "header")
    assert load_team(tmp_path / "new.npz").steps == old.steps == 60


@pytest.mark.parametrize(
    ("robots", "world"),
    [
        (open_floor.APART, {"size": [3, 3]}),
        (open_floor.APART, {"size": [3.2, 3], "obstacles": [[2.2, 1.2, 2.7, 1.7]]}),
        ([*open_floor.APART, {"start": [2.5, 1.5]}], {"size": [3, 3]}),
    ],
)
def test_a_memory_outlives_a_small_edit(checkpoint, robots, world):
    pilot = Pilot(open_floor.load(robots, world=world), "a", policy=checkpoint)
    assert knows_the_rug(pilot)


def test_a_memory_does_not_spread_on_the_same_floor(checkpoint):
    pilot = Pilot(open_floor.load(open_floor.APART), "a", policy=checkpoint)
    assert np.array_equal(pilot.memory()["pace"], load_team(checkpoint).memories["a"]["pace"])


def test_a_robot_with_no_memory_takes_a_teammates(checkpoint):
    pilot = Pilot(open_floor.load(open_floor.APART), "b", policy=load_team(checkpoint))
    assert knows_the_rug(pilot)


def test_a_memory_of_another_floor_is_refused(checkpoint):
    with pytest.raises(InputError, match=r"a\.npz: learned on .* corridor has another floor"):
        Pilot(load_scenario("corridor"), "robot1", policy=checkpoint)


def test_tables_that_were_trained_on_one_floor_fit_no_edit_of_it():
    team = train(open_floor.load(), 100, "online")
    with pytest.raises(InputError, match="another floor"):
        Pilot(open_floor.load(world={"size": [3.1, 3]}), "a", policy=team)
