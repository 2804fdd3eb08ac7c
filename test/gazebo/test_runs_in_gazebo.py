"""`caql run` in the real Gazebo."""

import json
import math
import os
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest
import yaml
from gazebo_user import call_gazebo, virtual_display
from live_run import CAQL, alive, caql, simulation
from nav_msgs.msg import Odometry

from caql_ros.records.record import load_record
from caql_ros.ros import protocol

pytestmark = pytest.mark.gazebo


@contextmanager
def driving(*options):
    """A run of `corridor` that has begun to move, and the times of its poses. None of its processes may outlive it."""
    with simulation("corridor", "--backend", "gazebo", *options) as run:
        times = []
        run.node.create_subscription(
            Odometry, "/robot1/odom", lambda odom: times.append(protocol.seconds(odom.header.stamp)), 100
        )
        run.wait_to_drive()
        run.wait_in_run(lambda: times)
        children = run.children()
        yield run, times
    assert not any(map(alive, children))


def child(run, word):
    return next(pid for pid, command in run.children().items() if word in " ".join(command))


def control(run, request):
    """Do what the window's buttons do."""
    call_gazebo(run, "/world/corridor/control", "WorldControl", request)


def watch(run, seconds):
    """That nothing happens can only be seen by looking for a while."""
    end = time.monotonic() + seconds
    run.wait(lambda: time.monotonic() > end)


def test_two_laps_of_the_corridor(tmp_path):
    with driving("--laps", 2, "--record", tmp_path / "run") as (run, _):
        status, summary = run.finish()
        assert (status, summary["laps"], summary["contacts"]) == (0, 2, 0), run.log
    record = load_record(tmp_path / "run")
    assert summary["guard_stops"] <= 1
    assert record.poses[:, 0, 0].max() > 4.25
    assert record.scenario.at_goal(record.poses[-1, :, :2], record.scenario.starts).all()


def test_a_mixed_team_drives_a_lap(tmp_path):
    models = {"own": {"radius": 0.2, "max_speed": 0.3, "max_turn_rate": 1.5}}
    robots = [
        {"name": name, "model": name, "start": [0.5, 0.5 + k], "goal": [1.5, 0.5 + k], "heading": 90 * k}
        for k, name in enumerate(["waffle_pi", "turtlebot4", "own"])
    ]
    path = tmp_path / "our lab.yaml"
    path.write_text(yaml.safe_dump({"world": {"size": [2, 3]}, "models": models, "robots": robots}))
    with simulation(path, "--backend", "gazebo", "--laps", 1) as run:
        status, summary = run.finish()
        assert (status, summary["laps"], summary["contacts"]) == (0, 1, 0), run.log


def test_a_pause_holds_the_run_and_a_dead_server_fails_it():
    with driving("--speed", 1) as (run, times):
        control(run, "pause: true")
        watch(run, 1)
        held = times[-1]
        watch(run, 2)
        assert times[-1] == held
        control(run, "pause: false")
        run.wait_to_drive()
        os.kill(child(run, "world.sdf"), signal.SIGKILL)
        status, summary = run.finish()
        assert (status, summary["contacts"]) == (1, 0)
        assert "gazebo was killed" in run.log


@pytest.mark.parametrize("speed", [0, 1])
def test_gazebo_waits_for_a_guard_that_gets_no_processor(speed):
    with driving("--speed", speed, "--laps", 0) as (run, times):
        guard = child(run, "ros.guard")
        os.kill(guard, signal.SIGSTOP)
        try:
            watch(run, 0.5)
            held = times[-1]
            watch(run, 1.5)
        finally:
            os.kill(guard, signal.SIGCONT)
        assert times[-1] - held < 0.3
        run.wait_to_drive()


@pytest.mark.desktop
def test_closing_the_window_ends_the_run_cleanly(monkeypatch):
    with virtual_display() as display:
        monkeypatch.setenv("DISPLAY", display)
        with driving("--speed", 1) as (run, _):
            press_quit = ["xdotool", "search", "--onlyvisible", "--name", "Gazebo Sim", "windowfocus", "key", "ctrl+q"]
            run.wait(lambda: subprocess.run(press_quit, capture_output=True) and run.process.poll() is not None)
            status, summary = run.finish()
            assert (status, summary["contacts"]) == (0, 0), run.log


@pytest.mark.desktop
def test_a_window_that_cannot_open_names_the_fix(monkeypatch):
    with virtual_display() as display:
        monkeypatch.setenv("DISPLAY", display)
    result = caql("run", "corridor", "--backend", "gazebo")
    assert (result.returncode, "--headless" in result.stderr.splitlines()[-1]) == (1, True), result.stderr


@pytest.mark.soak
@pytest.mark.parametrize(("scenario", "laps", "stops"), [("corridor", 10, 1), ("crossing", 4, math.inf)])
def test_many_laps(scenario, laps, stops):
    command = [*CAQL, "run", scenario, "--backend", "gazebo", "--speed", "0", "--laps", str(laps), "--json"]
    summary = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=1800).stdout)
    assert (summary["laps"], summary["contacts"]) == (laps, 0)
    assert summary["guard_stops"] <= stops
