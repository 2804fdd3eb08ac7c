import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from caql_ros import InputError, evaluate, load_scenario, load_team, save_team, train
from caql_ros.files import atomic_write
from caql_ros.team.policy_file import pack_team, write_policy


@pytest.fixture(scope="module")
def team():
    return train(load_scenario("room"), 500)


@pytest.fixture
def saved(team, tmp_path):
    save_team(team, tmp_path / "room.npz")
    return tmp_path / "room.npz"


@pytest.mark.parametrize("name", ["paper_room", "room"])
def test_a_loaded_team_plays_as_the_saved_one(name, tmp_path):
    team = train(load_scenario(name), 500)
    save_team(team, tmp_path / "team")
    loaded = load_team(tmp_path / "team")
    assert loaded.steps == 500
    assert np.array_equal(*(evaluate(t, 20, trace=True).paths for t in (team, loaded)))


def test_a_file_of_format_1_opens_whole():
    team = load_team(Path(__file__).with_name("policy_format_1.npz"))
    assert (team.steps, len(team.agents[0].learner.experience.moves), len(team.agents[0].history)) == (60, 60, 60)
    assert evaluate(team, 20).success.all() and not team.memories


def test_the_pilots_memories_are_kept_by_name(team, saved):
    save_team(replace(team, memories={"robot1": {"a/b": np.arange(3.0)}, "robot12": {}}), saved)
    memories = load_team(saved).memories
    assert list(memories) == ["robot1", "robot12"] and not memories["robot12"]
    assert {key: value.tolist() for key, value in memories["robot1"].items()} == {"a/b": [0, 1, 2]}


@pytest.mark.parametrize("keep", [0, 0.01, 0.5, 0.999])
def test_a_cut_off_file_is_named(saved, keep):
    saved.write_bytes(saved.read_bytes()[: int(keep * saved.stat().st_size)])
    with pytest.raises(InputError, match=r"room\.npz: cut off"):
        load_team(saved)


def test_other_files_and_later_formats_are_refused(team, saved):
    arrays = pack_team(team)
    header = json.dumps(json.loads(arrays["header"].tobytes()) | {"version": 3})
    write_policy(arrays | {"header": np.frombuffer(header.encode(), np.uint8)}, saved)
    with pytest.raises(InputError, match="Upgrade"):
        load_team(saved)
    np.savez(saved, other=np.zeros(3))
    with pytest.raises(InputError, match="not a policy file"):
        load_team(saved)


def test_a_policy_fits_new_goals_but_not_another_floor(team, saved):
    moved = replace(team.scenario.with_goals(team.scenario.starts), name="back")
    assert load_team(saved, scenario=moved).scenario is moved
    with pytest.raises(InputError, match="corridor has another floor"):
        load_team(saved, scenario=load_scenario("corridor"))


def test_a_failed_write_keeps_the_old_file(saved):
    before = saved.read_bytes()
    with pytest.raises(OSError, match=r"room\.npz"), atomic_write(saved) as stream:
        stream.write(b"half")
        raise OSError(28, "No space left on device")
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
