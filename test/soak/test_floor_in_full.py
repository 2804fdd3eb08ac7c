"""The real-robot trials at full length. Each prints its figures; run with `-rP` to see them."""

import json

import numpy as np
import psutil
import pytest
from live_run import CAQL, environment
from stand_in import checkpoints, lessons, trials
from stand_in.faults import FAULTS, stop_time, under_way

from caql_ros.files import CONFIG, read_yaml
from caql_ros.team.training import train
from caql_ros.world.scenario_file import load_scenario

pytestmark = pytest.mark.soak
CORRIDOR = read_yaml(CONFIG / "scenarios" / "corridor.yaml")


def test_every_fault_five_times(tmp_path):
    with under_way(tmp_path, length=150.0) as (lab, node):
        for fault in [*FAULTS] * 5:
            assert stop_time(lab, node, fault)[1].max() < 0.4, fault
        assert lab.contacts == 0


def test_three_hosts_with_loss_and_a_cut(tmp_path):
    print(trials.lossy_network(tmp_path, CORRIDOR, laps=4, cut_seconds=5))


def test_twenty_laps_under_rough_motion_capture(tmp_path):
    print(trials.rough_motion_capture(tmp_path, CORRIDOR, laps=20))


@pytest.mark.parametrize("drift", [{"slip": 0.01}, {"veer": 0.01}, {"veer": -0.01}, {"sideways": 0.02}], ids=str)
def test_drifting_odometry_with_the_default_budget(tmp_path, drift):
    print(trials.drifting_odometry(tmp_path, CORRIDOR, **drift))


@pytest.mark.parametrize("drift", [{"slip": 0.03, "veer": 0.01}, {"slip": 0.1}], ids=str)
def test_a_scan_corrects_drifting_odometry(tmp_path, drift):
    print(trials.corrected_odometry(tmp_path, CORRIDOR, 4, **drift))


def test_an_hour_of_exploration_grows_no_node(tmp_path):
    options = ["--explore", "1800", "--steps", "1800", "--record", str(tmp_path / "record")]
    command = [*CAQL, "run", "room", "--backend", "builtin", "--speed", "0", "--json", *options]
    with (tmp_path / "summary").open("w") as summary, psutil.Popen(command, stdout=summary, env=environment()) as run:
        growth = trials.memory_growth(run, settled=lambda: trials.recorded_ticks(tmp_path / "record") >= 2000)
    figures = json.loads((tmp_path / "summary").read_text())
    print(figures, growth)
    assert (run.returncode, figures["contacts"]) == (0, 0)
    assert figures["sim_seconds"] >= 3599 and len(growth) == 7 and max(growth.values()) <= 20


def test_random_walks_of_ten_seeds_teach_the_room():
    room = load_scenario("room")
    rates = [lessons.success_from(room, lessons.wander(room, 2000, seed), 1000, seed) for seed in range(10)]
    print(rates)
    assert min(rates) >= 0.99


@pytest.mark.parametrize("name", ["room", "corridor"])
def test_limping_robots_of_five_seeds(name):
    teams = [lessons.limping_teams(load_scenario(name), 1000, seed) for seed in range(5)]
    steps = np.array([[evaluation.steps.mean() for evaluation in seed] for seed in teams])
    print("steps as configured, after learning, and trained on the true motion:", steps, sep="\n")
    assert (steps[:, 1] <= 1.05 * steps[:, 2]).all()


def test_slipping_bases_learn_from_nothing(tmp_path):
    print(trials.limping_bases(tmp_path, trials.hallway(2.5), explore=30, laps=2))


def test_fifty_kills_while_checkpointing(tmp_path):
    torn = checkpoints.kill_while_writing(train(load_scenario("corridor")), tmp_path / "robot1.npz", kills=50)
    print(f"{torn} of 50 kills came in mid-write")
    assert torn >= 10
