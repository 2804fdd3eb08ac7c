import math
from collections import deque

import numpy as np
import open_floor
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caql_ros.control.controller import Move, plan_line
from caql_ros.control.messages import Status
from caql_ros.motion.unicycle import STOP, TICK, accelerate, advance, relative
from caql_ros.world.floor import WAIT, E, N, W

SCENARIO = open_floor.load()
ROBOT = SCENARIO.robots[0]


def drive(pose, move, length=0.2, delay=0, robot=ROBOT, veer=0.0):
    """The line, and each pose and command until the move finishes. `delay` is in ticks."""
    under_way = Move(plan_line(SCENARIO.floor, robot, pose, move, length), robot.model)
    poses, commands, velocity, wire = [pose], [STOP], STOP, deque([STOP] * delay)
    while not under_way.finished:
        assert len(poses) < 200
        wire.append(commands[-1])
        commands.append(under_way.command(Status("", len(poses) * TICK, poses[-1], commands[-1])))
        velocity = accelerate(velocity, wire.popleft(), robot.model, TICK)
        poses.append(advance(poses[-1], (velocity[0], velocity[1] + veer * velocity[0]), TICK))
    return under_way.line, np.array(poses), np.array(commands)


@settings(max_examples=60)
@given(
    st.floats(-math.pi, math.pi),
    st.integers(0, 3),
    st.integers(0, 4),
    st.sampled_from(["burger", "waffle_pi", "turtlebot4"]),
)
def test_a_move_holds_its_line_and_ends_at_its_length(heading, move, delay, model):
    robot = open_floor.load([{**spots, "model": model} for spots in open_floor.FACING]).robots[0]
    line, poses, commands = drive((1.5, 1.5, heading), move, delay=delay, robot=robot)
    ahead, aside, _ = np.array([relative(pose, line.origin) for pose in poses]).T
    assert ahead[-1] == pytest.approx(0.2, abs=0.005 + 0.006 * delay)
    assert np.abs(aside).max() < 0.01 + 0.004 * delay
    assert (np.abs(commands) <= [robot.model.max_speed, robot.model.max_turn_rate]).all()
    assert np.diff(commands[:, 0]).max() <= robot.model.max_accel * TICK + 1e-9
    assert commands[:, 0].min() == 0


def test_a_base_that_pulls_to_one_side_is_steered_back():
    _, poses, _ = drive((0.5, 1.5, 0.0), E, length=1.0, veer=0.5)
    assert np.abs(poses[:, 1] - 1.5).max() < 0.01


def test_a_move_ends_short_of_a_wall():
    _, poses, _ = drive((0.3, 1.5, 0.0), W)
    assert poses[-1, 0] == pytest.approx(ROBOT.clearance, abs=0.005)


def test_a_robot_that_has_strayed_near_a_wall_regains_its_clearance():
    _, poses, _ = drive((ROBOT.clearance - 0.03, 1.0, math.pi / 2), N, length=0.25)
    assert poses[-1, :2] == pytest.approx((ROBOT.clearance, 1.25), abs=0.008)


@pytest.mark.parametrize(("x", "move"), [(1.5, WAIT), (ROBOT.clearance - 0.02, WAIT), (ROBOT.clearance, W)])
def test_a_move_that_goes_nowhere_does_not_even_turn(x, move):
    assert not drive((x, 1.5, 1.0), move)[2].any()


def test_the_guard_cuts_a_move_but_a_person_only_delays_it():
    pose = (1.5, 1.5, 0.0)
    move = Move(plan_line(SCENARIO.floor, ROBOT, pose, E, 0.2), ROBOT.model)
    for time in range(60):
        assert move.command(Status("", time, pose, blocked=True))[0] > 0
    assert move.command(Status("", 61, pose, stop="b")) == move.command(Status("", 62, pose)) == STOP
    assert (move.finished, move.stop) == (True, "b")


@pytest.mark.parametrize(("pose", "seconds"), [((1.5, 1.5, 0.0), (10, 30)), ((1.5, 2.5, 0.0), (0, 1))])
def test_a_wedged_or_carried_robot_gives_its_move_up_and_blames_no_guard(pose, seconds):
    move, command, ticks = Move(plan_line(SCENARIO.floor, ROBOT, (1.5, 1.5, 0.0), E, 0.2), ROBOT.model), STOP, 0
    while not move.finished and ticks < 999:
        command, ticks = move.command(Status("", ticks * TICK, pose, command)), ticks + 1
    assert (move.cut, move.stop) == (True, "")
    assert seconds[0] < ticks * TICK < seconds[1]
