"""Whole runs on the built-in simulator: real nodes, real DDS."""

import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import open_floor
import pytest
from geometry_msgs.msg import PoseStamped, Twist
from live_run import PATIENCE, LiveRun, alive, caql, environment, simulation
from nav_msgs.msg import Odometry
from sensor_msgs.msg import BatteryState
from std_msgs.msg import String

from caql_ros import load_record
from caql_ros.bringup.compose import team_plan
from caql_ros.bringup.supervisor import supervise
from caql_ros.messages import Phase
from caql_ros.records import events as ev
from caql_ros.ros import protocol
from caql_ros.ros.node import visitor
from caql_ros.team.policy_file import load_team


def test_the_corridor_is_passed_side_by_side_there_and_back(tmp_path):
    options = "--checkpoints", tmp_path / "kept", "--record", tmp_path / "record"
    with simulation("corridor", *options) as run:
        run.wait_to_drive()
        children = run.children()
        status, summary = run.finish()
        assert "Lap 1 of 2 finished" in run.log
    assert (status, summary["laps"], summary["contacts"]) == (0, 2, 0)
    assert summary["median_lap"] <= 25 and summary["guard_stops"] <= 1
    poses = load_record(tmp_path / "record").poses
    abreast = poses[np.abs(poses[:, 0, 0] - poses[:, 1, 0]) < 0.1]
    assert len(abreast) and (abreast[..., 1] > 4).all() and (np.abs(np.diff(abreast[..., 1])) > 0.3).all()
    assert poses[-1, :, 0] == pytest.approx([0.5, 4.5], abs=0.21)
    assert list(load_team(tmp_path / "kept/robot2.npz").memories) == ["robot2"]
    assert not any(map(alive, children))


def test_agents_that_ignore_each_other_are_stopped_by_their_guards(tmp_path):
    robots = [open_floor.FACING[0], open_floor.FACING[1] | {"heading": "west"}]
    plan = team_plan(open_floor.write(tmp_path, robots, ros={"patience": 3}), "builtin", speed=0)
    reckless = [sys.executable, str(Path(__file__).parents[1] / "reckless_agent.py")]
    for k, process in enumerate(plan.processes):
        if process.name.endswith("_agent"):
            plan.processes[k] = replace(process, command=[*reckless, process.name[0]], ours=False)
    outcome = supervise(plan)
    assert "lap 1 cannot finish: a has made no progress" in str(outcome.error)
    assert (outcome.summary["contacts"], outcome.summary["guard_stops"]) == (0, 2)
    assert outcome.summary["min_separation"] < 0.4


def test_an_operator_stops_arms_retargets_drops_and_interrupts_a_run(tmp_path):
    with simulation(open_floor.write(tmp_path, open_floor.APART), "--laps", 0, "--speed", 4) as run:
        goals = run.node.create_publisher(PoseStamped, "/a/goal_pose", 10)
        noise = run.node.create_publisher(String, "/a/report", 1)
        run.wait_to_drive()

        second = caql("run", "corridor", "--backend", "builtin")
        assert (second.returncode, "a hub (on /team/run) is already" in second.stderr) == (1, True)

        assert caql("stop", "--timeout", 60).stdout == "Stopped: a, b.\n"
        run.wait_for_state(lambda state: state.phase is Phase.WAITING and goals.get_subscription_count())
        noise.publish(String(data="[1, 2]"))
        for x, y in [(0.02, 1.0), (2.5, 1.0)]:
            goal = PoseStamped()
            protocol.place(goal.pose, (x, y, 0))
            goals.publish(goal)
        run.wait_for_state(lambda state: state.goals[0] == [2.5, 1.0])
        assert "Ignoring a's new goal" in run.log
        assert caql("drop", "c", "--timeout", 60).returncode == 2
        assert caql("drop", "b", "--timeout", 60).stdout == "The team goes on without b.\n"
        run.wait_for_state(lambda state: state.membership[1] == "dropped")
        # The poses of its braking may still be unread.
        run.wait(lambda: run.times[-1] > run.times[-5] and (run.poses[-1] == run.poses[-5]).all())
        parked, since = run.poses[-1][1], len(run.poses)
        assert caql("arm").returncode == 0
        run.wait(lambda: any(np.abs(poses[0, :2] - (2.5, 1.0)).max() <= 0.21 for poses in run.poses[since:]))
        assert (run.poses[-1][1] == parked).all()
        assert caql("drop", "b", "--undo", "--timeout", 60).returncode == 0
        run.wait_to_drive(robot=1)

        children = run.children()
        run.process.send_signal(signal.SIGINT)
        status, summary = run.finish()
    assert (status, summary["contacts"]) == (0, 0)
    assert not any(map(alive, children))


def test_a_simulation_waits_for_frozen_nodes_and_outlives_killed_ones(tmp_path):
    floor = open_floor.write(tmp_path, ros={"checkpoint_every": 0.5})
    with simulation(floor, "--laps", 0, "--speed", 5, "--checkpoints", tmp_path / "kept") as run:
        run.wait_to_drive()
        for module in ("guard", "agent", "hub"):
            pid = run.find(f"caql_ros.ros.{module}")[0]
            os.kill(pid, signal.SIGSTOP)
            timer = run.node.create_timer(0.7, lambda pid=pid: os.kill(pid, signal.SIGCONT))
            run.wait_in_run(lambda frozen=run.times[-1]: run.times[-1] > frozen + 2)
            run.node.destroy_timer(timer)
            os.kill(pid, signal.SIGCONT)
        assert not any(any(state.stranded) for state in run.states if state.armed)
        before = run.wait_for_state(lambda state: state.lap and (tmp_path / "kept/a.npz").exists())
        if os.environ.get("ROS_DISTRO") != "humble":
            # A node that is killed with a lock in shared memory can block the rest. Few kills fall on such a moment.
            maps = [Path(f"/proc/{pid}/maps").read_text() for pid in run.children()]
            assert not any(re.search(r"/dev/shm/fast\w+_port", text) for text in maps)
        run.kill("caql_ros.ros.agent", "__ns:=/a")
        run.kill("caql_ros.ros.guard", "__ns:=/b")
        run.kill("caql_ros.ros.hub")
        after = run.wait_for_state(lambda state: state.lap >= before.lap + 2)
        run.wait_to_drive()  # The monitor may be a moment behind the watcher.
        run.process.terminate()
        status, summary = run.finish()
        assert "a resumes from" in run.log and "hub has died, and starts again" in run.log
    assert (after.run, after.arming, status, summary["contacts"]) == (before.run, 1, 0, 0)
    assert summary["laps"] >= after.lap


def test_a_robot_whose_battery_is_low_drives_home_and_the_laps_go_on(tmp_path):
    robots = [open_floor.APART[0] | {"home": [2.5, 0.5]}, open_floor.APART[1]]
    with simulation(open_floor.write(tmp_path, robots), "--laps", 0) as run:
        battery = run.node.create_publisher(BatteryState, "/a/battery_state", 1)
        run.node.create_timer(0.05, lambda: battery.publish(BatteryState(percentage=0.1, voltage=11.0)))
        run.wait_in_run(lambda: np.linalg.norm(run.poses[-1][0, :2] - (2.5, 0.5)) < 0.05)
        run.wait_for_state(lambda state, lap=run.states[-1].lap: state.lap > lap + 1)


def test_a_larger_team_shares_processes(tmp_path):
    robots = [{"start": [0.5, 0.4 + 0.55 * k], "goal": [1.5, 0.4 + 0.55 * k]} for k in range(5)]
    with simulation(open_floor.write(tmp_path, robots), "--laps", 1) as run:
        assert (len(run.find("caql_ros.ros.robots")), run.find("caql_ros.ros.guard")) == (2, [])
        status, summary = run.finish()
    assert (status, summary["laps"], summary["contacts"]) == (0, 1, 0)


@pytest.mark.parametrize("victim", ["caql_ros.ros.simulator", None])
def test_no_process_outlives_a_dead_simulator_or_a_killed_command(tmp_path, victim):
    with simulation(open_floor.write(tmp_path, open_floor.APART), "--laps", 0) as run:
        run.wait_to_drive()
        children = run.children()
        if victim:
            run.kill(victim)
            assert run.finish()[0] == 1
            assert "Error: simulator was killed by signal 9" in run.log
        else:
            run.process.kill()
        run.wait(lambda: not any(map(alive, children)))


def test_a_patrol_dwells_at_each_station(tmp_path):
    stations = [[2.5, 0.5], [2.5, 2.5]]
    robots = [{"start": [0.5, 0.5], "stations": stations, "dwell": 4}, {"start": [0.5, 2.5], "goal": [1.5, 1.5]}]
    options = "--backend", "builtin", "--speed", 0, "--laps", 1, "--record", tmp_path / "record"
    result = caql("run", open_floor.write(tmp_path, robots), *options)
    assert (result.returncode, result.stdout[:17]) == (0, "1 lap, 0 contacts"), result.stderr
    record = load_record(tmp_path / "record")
    arrived = next(event.time for event in record.of(ev.Arrival) if event.robot == "a")
    left = next(event.time for event in record.of(ev.NewGoal) if event.goal == stations[1])
    assert 3.5 <= left - arrived < 6


def test_exploration_roams_and_a_failed_checkpoint_fails_the_run_at_its_end(tmp_path):
    (tmp_path / "kept/a.npz").mkdir(parents=True)
    options = ("--train-steps", 0, "--explore", 12, "--steps", 12, "--checkpoints", tmp_path / "kept")
    with simulation(open_floor.write(tmp_path, open_floor.APART), *options) as run:
        status, summary = run.finish()
        assert "a.npz could not be written" in run.log.splitlines()[-1]
    assert (status, summary["laps"], summary["contacts"]) == (1, 0, 0)
    assert summary["seconds"] == pytest.approx(24, abs=1) and np.nanmax(np.array(run.poses)[..., 0]) > 1.8
    assert list(load_team(tmp_path / "kept/b.npz").memories) == ["b"]


@pytest.mark.parametrize("learner", ["online", "phased"])
def test_the_papers_learners_learn_in_the_agent_node(tmp_path, learner):
    options = ("--train-steps", 0, "--explore", 3, "--steps", 6, "--checkpoints", tmp_path)
    result = caql("run", "room", "--backend", "builtin", "--speed", 0, "--learner", learner, *options)
    assert (result.returncode, result.stderr.count("not met  Theorem 2: a stationary")) == (0, learner == "online")
    resumed = load_team(tmp_path / "robot2.npz")
    assert resumed.learner_name == learner and resumed.steps >= 3


def test_no_learn_keeps_no_checkpoint(tmp_path):
    options = ("--no-learn", "--coordinator", "central", "--steps", 3, "--checkpoints", tmp_path / "kept", "--json")
    result = caql("run", "room", "--backend", "builtin", "--speed", 0, "--train-steps", 500, *options)
    assert json.loads(result.stdout)["seconds"] == pytest.approx(6, abs=1)
    assert not (tmp_path / "kept").exists()


@pytest.mark.parametrize("trouble", ["cut off", "another floor", "learner"])
def test_what_only_a_node_can_find_wrong_is_still_one_message_and_status_2(tmp_path, trouble):
    policy = tmp_path / "policy.npz"
    options, cause = ("--policy", policy), "policy.npz"
    if trouble == "learner":
        options, cause = ("--learner", "replai"), "Did you mean 'replay'?"
    else:
        caql("train", open_floor.write(tmp_path), "--steps", 100, "--out", policy)
    if trouble == "cut off":
        policy.write_bytes(policy.read_bytes()[:-100])
    result = caql("run", "corridor", "--backend", "builtin", *options)
    assert (result.returncode, result.stdout, result.stderr.count(cause)) == (2, "", 1), result.stderr
    assert "Traceback" not in result.stderr


def test_a_simulation_refuses_a_domain_that_has_a_base():
    with visitor("base") as base:
        base.create_publisher(Odometry, "/robot2/odom", 10)
        result = caql("run", "corridor", "--backend", "builtin")
    assert (result.returncode, "a base (on /robot2/odom) is already" in result.stderr) == (1, True), result.stderr


def test_a_base_that_turns_up_in_a_simulation_fails_it_and_is_left_at_rest(tmp_path):
    with simulation(open_floor.write(tmp_path, open_floor.APART), "--laps", 0) as run:
        commands = []
        run.node.create_subscription(Twist, "/a/cmd_vel", commands.append, 1)
        run.wait_in_run(lambda: any(command.linear.x for command in commands))
        run.node.create_publisher(Odometry, "/a/odom", 10)
        assert run.finish()[0] == 1
        assert "a base (on /a/odom) is already" in run.log
        run.wait(lambda: commands[-1] == Twist())


def test_a_hub_that_the_preflight_let_through_gives_way_to_another():
    plan = team_plan("room", backend="builtin")
    (hub,) = (process for process in plan.processes if process.name == "hub")
    with visitor("first_hub") as node:
        node.create_publisher(String, protocol.RUN, 1)
        plan.exited(hub, subprocess.run(hub.argv, env=environment() | plan.environment, timeout=PATIENCE).returncode)
    assert "a hub (on /team/run) is already" in str(plan.conclude().error)


def test_a_guard_that_cannot_hear_a_hub_that_is_there_ends_so_as_to_be_started_again():
    plan = team_plan("room", backend="builtin")
    (guard,) = (process for process in plan.processes if process.name == "robot1_guard")
    impatient = "from caql_ros.ros import guard, team_feed; team_feed.DEAF = 1; guard.main()"
    command = [sys.executable, "-c", impatient, *guard.command[4:]]
    with visitor("mute_hub") as node, subprocess.Popen(command, env=environment()) as child:
        node.create_publisher(String, protocol.RUN, 1)
        try:
            LiveRun(node, child, None).wait(lambda: child.poll() is not None)
        finally:
            child.kill()
    assert (child.returncode, plan.exited(guard, child.returncode)) == (0, [guard])
    plan.conclude()
