"""Whole runs on the built-in simulator: real nodes, real DDS."""

import itertools
import json
import math
import os
import signal
import subprocess

import numpy as np
import open_floor
import pytest
from caql_ros.control.messages import DRIVING, WAITING
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from live_run import PATIENCE, LiveRun, alive, caql, environment, simulation
from nav_msgs.msg import Odometry
from std_msgs.msg import Header, String

from caql_ros.bringup.compose import team_plan
from caql_ros.files import CONFIG
from caql_ros.ros import protocol
from caql_ros.ros.node import visitor
from caql_ros.team.policy_file import load_team

BEELINE = ("--learner", "beeline:Beeline", "--train-steps", 0)


def finished(run):
    return list({step.last["step"]: step.last for step in run.steps if step.last}.values())


def test_the_corridor_is_passed_on_opposite_walls_there_and_back(tmp_path):
    with simulation("corridor", "--laps", 2, "--checkpoints", tmp_path) as run:
        run.wait_for_step(lambda step: step.step > 1)
        children = run.children()
        status, summary = run.finish()
        assert "Lap 1 of 2 finished" in run.log
    assert (status, summary["laps"], summary["contacts"]) == (0, 2, 0)
    assert summary["guard_stops"] <= 1
    for lap in (0, 1):
        abreast = min((s.poses for s in run.steps if s.poses and s.lap == lap), key=lambda p: abs(p[0][0] - p[1][0]))
        south, north = sorted(pose[1] for pose in abreast)
        assert 4 < south < north - 0.3
    assert np.array(run.steps[-1].poses)[:, 0] == pytest.approx([0.5, 4.5], abs=0.21)
    assert load_team(tmp_path / "robot2.npz").steps == 10_000 + summary["steps"]
    assert not any(map(alive, children))


def test_robots_that_ignore_each_other_are_stopped_by_their_guards(tmp_path):
    impatient = tmp_path / "corridor.yaml"
    impatient.write_text((CONFIG / "scenarios/corridor.yaml").read_text() + "\nros: {patience: 12}\n")
    with simulation(impatient, *BEELINE) as run:
        status, summary = run.finish()
        assert "lap 1 cannot finish" in run.log and "robot1 is at (2." in run.log and "robot2 is at (2." in run.log
    assert (status, summary["laps"], summary["contacts"]) == (1, 0, 0)
    assert summary["guard_stops"] >= 12
    assert finished(run)[-1]["stops"] == ["robot2", "robot1"]


def test_an_operator_stops_arms_retargets_drops_and_interrupts_a_run(tmp_path):
    with simulation(open_floor.write(tmp_path, open_floor.APART), "--laps", 0, "--speed", 4, *BEELINE) as run:
        goals = run.node.create_publisher(PoseStamped, "/a/goal_pose", 1)
        noise = run.node.create_publisher(String, "/a/report", 1)
        run.wait_for_step(lambda step: step.step > 1)

        second = caql("run", "corridor", "--backend", "builtin", *BEELINE)
        assert (second.returncode, "a hub (on /team/step) is already" in second.stderr) == (1, True)

        assert caql("stop").stdout == "Stopped: a, b.\n"
        run.wait_for_step(lambda step: step.phase == WAITING)
        noise.publish(String(data="[1, 2]"))
        for x, y in [(0.02, 1.0), (2.5, 1.0)]:
            goal = PoseStamped()
            protocol.place(goal.pose, (x, y, 0))
            goals.publish(goal)
            run.wait(lambda x=x: f"({x:g}" in run.log)
        assert "Ignoring a's new goal" in run.log
        assert caql("drop", "c").returncode == 2
        assert caql("drop", "b").returncode == 0
        assert caql("arm").returncode == 0
        parked = run.wait_for_step(lambda step: step.phase == DRIVING).poses[1]
        run.wait(lambda: any(math.dist(step.poses[0][:2], (2.5, 1.0)) < 0.29 for step in run.steps if step.poses))
        assert run.steps[-1].poses[1] == parked

        children = run.children()
        run.process.send_signal(signal.SIGINT)
        status, summary = run.finish()
    assert (status, summary["contacts"]) == (0, 0)
    assert not any(map(alive, children))


def test_a_simulation_waits_for_frozen_nodes_and_outlives_killed_ones(tmp_path):
    with simulation(open_floor.write(tmp_path), "--laps", 3, "--checkpoints", tmp_path / "kept") as run:
        run.wait_for_step(lambda step: step.step > 3)
        for module in ("guard", "agent", "hub"):
            pid = run.find(f"caql_ros.ros.{module}")[0]
            os.kill(pid, signal.SIGSTOP)
            timer = run.node.create_timer(0.7, lambda pid=pid: os.kill(pid, signal.SIGCONT))
            run.wait_for_step(lambda step, frozen=run.steps[-1].step: step.step > frozen + 2)
            run.node.destroy_timer(timer)
            os.kill(pid, signal.SIGCONT)
        assert {step.phase for step in run.steps if step.step} == {DRIVING}
        run.kill("caql_ros.ros.agent", "a")
        run.kill("caql_ros.ros.guard", "b")
        status, summary = run.finish()
        assert "a resumes from" in run.log
    assert (status, summary["laps"], summary["contacts"]) == (0, 3, 0)


@pytest.mark.parametrize("victim", ["caql_ros.ros.simulator", None])
def test_no_process_outlives_a_dead_simulator_or_a_killed_command(tmp_path, victim):
    with simulation(open_floor.write(tmp_path, open_floor.APART), "--laps", 0, *BEELINE) as run:
        run.wait_for_step(lambda step: step.step > 1)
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
    with simulation(open_floor.write(tmp_path, robots), "--laps", 1) as run:
        status, summary = run.finish()
    assert (status, summary["laps"], summary["contacts"]) == (0, 1, 0)
    first = [step for step in run.steps if step.poses and step.lap == 0]
    arrived = next(step.time for step in first if np.abs(np.subtract(step.poses[0][:2], stations[0])).max() <= 0.2)
    left = next(step.time for step in first if step.goals[0] == stations[1])
    assert 4 <= left - arrived < 8


def test_exploration_reports_both_moves_and_a_failed_checkpoint_fails_the_run_at_its_end(tmp_path):
    (tmp_path / "kept/a.npz").mkdir(parents=True)
    options = ("--train-steps", 0, "--explore", 20, "--steps", 20, "--checkpoints", tmp_path / "kept")
    with simulation(open_floor.write(tmp_path), *options) as run:
        status, summary = run.finish()
        assert "a.npz could not be written" in run.log.splitlines()[-1]
    assert (status, summary["steps"], summary["contacts"]) == (1, 20, 0)
    assert any(last["moves"] != last["plays"] for last in finished(run))
    assert load_team(tmp_path / "kept/b.npz").steps == 20


@pytest.mark.parametrize("learner", ["online", "phased"])
def test_the_papers_learners_learn_in_the_agent_node(tmp_path, learner):
    options = ("--train-steps", 0, "--explore", 3, "--steps", 6, "--checkpoints", tmp_path)
    result = caql("run", "room", "--backend", "builtin", "--speed", 0, "--learner", learner, *options)
    assert (result.returncode, result.stderr.count("not met  Theorem 2: a stationary")) == (0, learner == "online")
    resumed = load_team(tmp_path / "robot2.npz")
    assert (resumed.learner_name, resumed.steps) == (learner, 6)


def test_no_learn_keeps_no_checkpoint(tmp_path):
    options = ("--no-learn", "--coordinator", "central", "--steps", 3, "--checkpoints", tmp_path / "kept", "--json")
    result = caql("run", "room", "--backend", "builtin", "--speed", 0, "--train-steps", 500, *options)
    assert json.loads(result.stdout)["steps"] == 3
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
        result = caql("run", "corridor", "--backend", "builtin", *BEELINE)
    assert (result.returncode, "a base (on /robot2/odom) is already" in result.stderr) == (1, True), result.stderr


def test_a_base_that_turns_up_in_a_simulation_fails_it_and_is_left_at_rest(tmp_path):
    with simulation(open_floor.write(tmp_path, open_floor.APART), "--laps", 0, *BEELINE) as run:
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
        node.create_publisher(String, protocol.STEP, 1)
        plan.exited(hub, subprocess.run(hub.argv, env=environment(), timeout=PATIENCE).returncode)
    assert "a hub (on /team/step) is already" in str(plan.conclude().error)


def test_a_guard_that_hears_no_hub_ends_so_as_to_be_started_again():
    plan = team_plan("room", backend="builtin", speed=0, learner="beeline:Beeline", train_steps=0)
    (guard,) = (process for process in plan.processes if {"caql_ros.ros.guard", "robot1"} <= set(process.argv))
    with visitor("no_hub") as node, subprocess.Popen(guard.argv, env=environment()) as child:
        odometry = node.create_publisher(Odometry, "/robot1/odom", 1)
        commands = node.create_publisher(TwistStamped, "/robot1/cmd_vel_raw", 1)
        ticks = itertools.count()

        def tick():
            odometry.publish(Odometry(header=Header(stamp=protocol.stamp(0.05 * next(ticks)))))
            commands.publish(TwistStamped())

        node.create_timer(0.05, tick)
        try:
            LiveRun(node, child, None).wait(lambda: child.poll() is not None)
        finally:
            child.kill()
    assert plan.exited(guard, child.returncode) == [guard]
    assert child.returncode == 0
    plan.conclude()
