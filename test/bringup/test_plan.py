import json
import signal
import sys
from pathlib import Path

import open_floor
import pytest

from caql_ros.bringup.compose import robot_plan, team_plan
from caql_ros.bringup.plan import Plan
from caql_ros.bringup.process import OnExit, Process
from caql_ros.bringup.supervisor import supervise
from caql_ros.errors import InputError
from caql_ros.ros.settings import Settings

FOR_EVER = "import time; time.sleep(600)"


def python(name, code, on_exit=OnExit.FAIL, after=None):
    return Process(name, [sys.executable, "-c", code], on_exit, after=after)


def run(tmp_path, *processes):
    (tmp_path / "run").mkdir()
    return supervise(Plan("A plan", tmp_path / "run", [*processes, python("idle", FOR_EVER)], {}))


def test_a_process_waits_for_another_and_can_end_the_run(tmp_path):
    figures = tmp_path / "figures"
    first = python("first", f"open({str(figures)!r}, 'w').write({json.dumps({'laps': 1})!r})", OnExit.CONTINUE)
    move = f"import os; os.rename({str(figures)!r}, {str(tmp_path / 'run/summary.json')!r})"
    outcome = run(tmp_path, python("last", move, OnExit.END, "first"), first, python("viewer", "1/0", OnExit.IGNORE))
    assert (outcome.summary, outcome.error) == ({"laps": 1}, None)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("rule", [OnExit.FAIL, OnExit.END, OnExit.CONTINUE, OnExit.RESTART])
def test_an_error_fails_the_run_and_is_not_retried(tmp_path, rule):
    assert str(run(tmp_path, python("part", "exit(3)", rule)).error) == "part exited with status 3"


def test_a_process_that_dies_at_every_start_waits_ever_longer_and_then_fails_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr("caql_ros.bringup.plan.RESTARTS", 3)
    starts = tmp_path / "starts"
    code = f"import os, time; print(time.monotonic(), file=open({str(starts)!r}, 'a'), flush=True); os.kill(0, 9)"
    error = run(tmp_path, python("agent", code, OnExit.RESTART)).error
    assert str(error).startswith("agent was killed by signal 9. It has died 4 times in a row")
    *_, third, fourth = times = [float(line) for line in starts.read_text().split()]
    assert len(times) == 4 and fourth - third >= 0.5


def test_a_crash_while_ending_fails_the_run(tmp_path):
    plan = Plan("", tmp_path, [], {}, over=True)
    plan.exited(Process("viewer", []), 1)
    plan.exited(Process("agent", [], OnExit.RESTART, ours=True), 1)
    assert str(plan.conclude().error) == "agent exited with status 1"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_run_interrupted_at_its_start_has_a_summary_unless_the_monitor_had_to_be_killed(number):
    plan = team_plan("corridor", "builtin")
    plan.over = True
    plan.exited(next(process for process in plan.processes if process.name == "monitor"), -number)
    outcome = plan.conclude()
    if number == signal.SIGTERM:
        assert outcome.line.startswith("0 laps, 0 contacts, 0 guard stops") and outcome.error is None
    else:
        assert (outcome.summary, str(outcome.error)) == (None, "monitor was killed by signal 9")


def test_a_real_run_splits_between_the_workstation_and_the_robots():
    workstation, aboard = team_plan("corridor", "real"), robot_plan("corridor", "robot2")
    assert {p.name for p in workstation.processes} - {"actions"} == {"preflight", "hub", "monitor"}
    assert {p.name for p in aboard.processes} == {f"robot2_{p}" for p in ("preflight", "standby", "guard", "agent")}
    for plan in (workstation, aboard):
        assert "ROS_AUTOMATIC_DISCOVERY_RANGE" not in plan.environment
        plan.conclude()


@pytest.mark.parametrize(("learner", "trains"), [(None, False), ("replay", False), ("online", True)])
def test_only_a_learner_other_than_the_default_is_trained_first(learner, trains):
    plan = team_plan("room", "builtin", learner=learner)
    plan.conclude()
    assert ("trainer" in [process.name for process in plan.processes]) == trains


@pytest.mark.parametrize(("robots", "laps"), [(open_floor.APART, 2), ([open_floor.APART[0], {"start": [2, 2]}], 0)])
def test_a_team_with_an_idle_robot_has_no_limit_of_laps_unless_one_is_given(tmp_path, robots, laps):
    for given, expected in [(None, laps), (3, 3)]:
        plan = team_plan(open_floor.write(tmp_path, robots), "builtin", laps=given)
        assert Settings.load(plan.folder).laps == expected
        plan.conclude()


@pytest.mark.parametrize("own_profile", ["", "lab.xml"])
def test_a_real_hub_greets_often_unless_the_lab_has_its_own_profile(monkeypatch, own_profile):
    monkeypatch.setenv("FASTRTPS_DEFAULT_PROFILES_FILE", own_profile)
    plan = team_plan("corridor", "real")
    (hub,) = (process for process in plan.processes if process.name == "hub")
    profiles = [Path(file).read_text() for name, file in hub.environment.items() if name.endswith("PROFILES_FILE")]
    plan.conclude()
    assert ["leaseAnnouncement" in each and "userTransports" in each for each in profiles] == [True] * (not own_profile)


def test_each_simulation_keeps_gazebo_to_itself_and_to_this_machine():
    plans = [team_plan("corridor", "builtin") for _ in range(2)]
    assert len({plan.environment["GZ_PARTITION"] for plan in plans}) == 2
    for plan in plans:
        assert plan.environment["GZ_IP"] == "127.0.0.1"
        plan.conclude()


def test_a_robot_resumes_only_what_it_learned_from_the_same_policy(tmp_path):
    folders = []
    for content in (b"one", b"two", b"one"):
        (tmp_path / "policy.npz").write_bytes(content)
        plan = robot_plan("corridor", "robot1", policy=tmp_path / "policy.npz")
        folders.append(Settings.load(plan.folder).checkpoints)
        plan.conclude()
    assert folders[0] == folders[2] != folders[1]


def test_the_workstation_refuses_two_robots_on_one_topic(tmp_path):
    robots = [{**robot, "ros": {"cmd_vel": "/cmd_vel"}} for robot in open_floor.FACING]
    with pytest.raises(InputError, match="/cmd_vel"):
        team_plan(open_floor.write(tmp_path, robots), "real")


def test_points_and_unknown_robots_are_refused():
    with pytest.raises(InputError, match="points cannot be driven"):
        team_plan("paper_room", "builtin")
    with pytest.raises(InputError, match="Did you mean 'robot"):
        robot_plan("corridor", "robot")
