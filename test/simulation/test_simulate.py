"""Whole runs with Pilots, through the call and through the command."""

import json
import subprocess
import sys

import numpy as np
import open_floor
import pytest
from drivers import Straight

from caql_ros import InputError, load_record, load_scenario, load_team, simulate
from caql_ros.records import events as ev
from caql_ros.simulation.loop import Outage
from caql_ros.simulation.team_size import with_robots
from caql_ros.world.floor import box_distance

ALONE = [{"start": [0.5, 1.5], "goal": [2.5, 1.5]}]
RUG = {"slow_floor": [{"box": [1, 0, 2, 3], "factor": 0.4}]}
WALL = [1.4, 0.0, 1.6, 3.0]


@pytest.fixture
def caql(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "caql_ros", *map(str, words)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_a_run_is_recorded_and_a_seed_repeats_it(tmp_path):
    results = [simulate(open_floor.load(), 2, seed=seed, record=tmp_path / str(k)) for k, seed in enumerate((3, 3, 4))]
    first, again, other = (load_record(tmp_path / str(k)) for k in range(3))
    assert np.array_equal(first.poses, again.poses) and not np.array_equal(first.poses, other.poses)
    summary = results[0].summary
    assert (results[0].failure, summary["laps"], summary["contacts"], len(first.of(ev.Lap))) == ("", 2, 0, 2)
    assert sum(summary["lap_seconds"]) == pytest.approx(summary["seconds"]) == first.times[-1]
    assert first.scenario.at_goal(first.poses[-1, :, :2], first.scenario.starts).all()
    assert first.memory("a") and any(change.activity == "driving" for change in first.of(ev.ActivityChange))


def test_endless_goals_are_counted_for_the_stated_time():
    ticks = []
    summary = simulate(open_floor.load(), minutes=1, progress=ticks.append).summary
    assert (summary["seconds"], sum(ticks), summary["laps"]) == (60, 60, 0)
    assert summary["goals_per_minute"] == summary["goals"] > 6


def test_any_driver_can_take_the_pilots_place_and_a_contact_fails_the_run():
    result = simulate(open_floor.load(), 1, driver=Straight)
    assert result.summary["laps"] == 1
    assert result.failure.startswith("1 contact, the first between a and b, at ")


def test_a_run_with_no_way_fails_with_the_pilots_reason():
    result = simulate(open_floor.load(ALONE, rehearsal={"boxes": [WALL]}), 1)
    assert result.failure.startswith("lap 1 cannot finish: a ")
    assert result.summary["contacts"] == 0 and result.summary["seconds"] < 400


def test_a_run_ends_when_no_robot_is_left():
    result = simulate(open_floor.load(ALONE), 1, outages=[Outage("a", 1)])
    assert result.failure == "no robot is left to drive" and result.summary["seconds"] < 20


@pytest.mark.parametrize("killed", [False, True])
def test_a_robot_rejoins_after_its_outage(killed):
    result = simulate(open_floor.load(ALONE), 1, outages=[Outage("a", 2, 30, killed)])
    assert not result.failure and 38 < result.summary["seconds"] < 45


def test_checkpoints_carry_what_is_learned_to_the_next_run(tmp_path):
    scenario = open_floor.load(ALONE, rehearsal=RUG)
    weights = []
    for learn in (True, True, False):
        simulate(scenario, 1, learn=learn, checkpoints=tmp_path)
        weights.append(load_team(tmp_path / "a.npz").memories["a"]["pace_weight"].sum())
    assert 0 < weights[0] < weights[1] == weights[2]


def test_a_checkpoint_never_replaces_the_policy_or_stands_in_for_another_learner(tmp_path):
    simulate(open_floor.load(ALONE), 1, checkpoints=tmp_path)
    kept = (tmp_path / "a.npz").read_bytes()
    with pytest.raises(InputError, match="would overwrite the policy"):
        simulate(open_floor.load(ALONE), policy=tmp_path / "a.npz", checkpoints=tmp_path)
    with pytest.raises(InputError, match="checkpoint of another learner, `replay`"):
        simulate(open_floor.load(ALONE, learning={"learner": "online"}), checkpoints=tmp_path)
    assert (tmp_path / "a.npz").read_bytes() == kept


def test_a_checkpoint_is_written_when_the_run_is_interrupted(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scenario = open_floor.load(ALONE, rehearsal=RUG)
        simulate(scenario, 9, checkpoints=tmp_path / "kept", record=tmp_path / "run", progress=interrupt)
    assert len(load_team(tmp_path / "kept/a.npz").memories["a"]["starts"])
    assert load_record(tmp_path / "run").summary["laps"] == 1


def test_aisles_is_as_designed_and_takes_more_robots():
    aisles = load_scenario("aisles")
    cells = np.stack(np.meshgrid(np.arange(26), np.arange(11), indexing="ij"), -1)
    shelves = np.outer(np.isin(np.arange(26), np.r_[3:9, 10:16, 17:23]), np.arange(11) % 2)
    assert ((aisles.floor.distance(0.6 * cells + 0.3) == 0) == shelves).all()
    crowd = with_robots(aisles, 100)
    assert crowd.robots[:16] == aisles.robots and len(set(crowd.names)) == 100
    assert len({tuple(start) for start in crowd.starts.round(6)}) == 100
    assert crowd.floor.distance(crowd.starts).min() == pytest.approx(0.3)
    assert with_robots(aisles, 3).names == aisles.names[:3]


def test_added_robots_keep_clear_of_the_props_and_a_full_floor_is_refused():
    scenario = open_floor.load(rehearsal={"boxes": [[0.9, 0, 2.1, 3]]})
    assert box_distance(with_robots(scenario, 10).starts, np.array(scenario.rehearsal.boxes)).min() >= 0.174
    with pytest.raises(InputError, match="robots, not 60"):
        with_robots(scenario, 60)


def test_the_command_resumes_and_its_checkpoint_can_be_evaluated(caql, tmp_path):
    floor = open_floor.write(tmp_path)
    for _ in range(2):
        done = caql("simulate", floor, "--laps", 1, "--checkpoints", "kept", "--json")
        assert done.returncode == 0, done.stderr
    assert {"seconds", "goals_per_minute", "longest_wait", "contacts", "guard_stops"} <= json.loads(done.stdout).keys()
    assert json.loads(caql("eval", "kept/a.npz", "--episodes", 5, "--json").stdout)["success_rate"] == 1


def test_the_command_exits_with_1_after_a_contact(caql, tmp_path):
    done = caql("simulate", open_floor.write(tmp_path, ALONE, rehearsal={"boxes": [WALL], "lidar": False}), "--json")
    assert (done.returncode, json.loads(done.stdout)["contacts"]) == (1, 2)
    assert "between a and box" in done.stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"laps": 1, "minutes": 1}, "not both"),
        ({"laps": 0}, "1 lap or more"),
        ({"minutes": float("nan")}, "more than 0 minutes"),
        ({"outages": [Outage("c", 1)]}, "no robot 'c'"),
        ({"explore": 5}, "--explore is for"),
        ({"coordinator": "abpa"}, "Did you mean 'abap'"),
        ({"policy": "missing.npz"}, "cannot be read"),
    ],
)
def test_bad_input_is_refused_and_leaves_the_records_folder_free(keys, message, tmp_path):
    with pytest.raises(InputError, match=message):
        simulate(open_floor.load(), record=tmp_path, **keys)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("scenario", "message"),
    [(load_scenario("paper_room"), "no body"), (open_floor.load([{"start": [1, 1]}]), "--minutes")],
)
def test_a_scenario_with_nothing_to_drive_is_refused(scenario, message):
    with pytest.raises(InputError, match=message):
        simulate(scenario)


def test_a_lap_fails_at_its_time_limit_and_a_listener_hears_the_arrivals():
    room, heard = load_scenario("room"), []
    assert simulate(room, laps=1, time_limit=3, listen=heard.append).failure == "lap 1 was not over after 3 s"
    assert not any(isinstance(event, ev.Arrival) for event in heard)
    assert not simulate(room, laps=1, time_limit=60, listen=heard.append).failure
    assert {event.robot for event in heard if isinstance(event, ev.Arrival)} == set(room.names)
