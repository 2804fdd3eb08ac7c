import math
from collections import deque
from dataclasses import replace

import numpy as np
import open_floor
import pytest
from caql_ros.control.guard import Guard
from caql_ros.control.messages import DRIVING, HOLDING, Step
from hypothesis import given, settings
from hypothesis import strategies as st

from caql_ros.motion.unicycle import STOP, TICK, accelerate, advance
from caql_ros.sensing.senses import Senses

SCENARIO = open_floor.load()
ROBOT = SCENARIO.robots[0]
AHEAD = (0.2, 0.0)
MIDDLE = (1.5, 1.5, 0.0)
STEP = Step("run", SCENARIO.digest, ["a", "b"], [], [True, True], phase=DRIVING, armed=True, arming=1)


def tick(guard, now=0.0, pose=MIDDLE, other=(2.5, 2.5), step=STEP, command=AHEAD, **senses):
    """One tick, before which the guard hears everything that is not None."""
    if step:
        guard.hear_step(step)
    if other is not None:
        guard.hear_team(np.roll([(pose or MIDDLE)[:2], other[:2]], guard.index, axis=0))
    if command:
        guard.hear_command(command, guard.status.time)
    return guard.tick(now, Senses(pose, **senses))


@pytest.fixture
def guard():
    driving = Guard(SCENARIO, 0)
    assert tick(driving).command == AHEAD
    return driving


@pytest.mark.parametrize(
    "change",
    [
        {"pose": None, "hold": "odom is silent"},
        {"pose": (math.nan, 1.0, 0.0)},
        {"pose": (-4.0, 1.0, 0.0)},
        {"hold": "the battery is low"},
        {"fault": "the pose jumped"},
        {"free_ahead": 0.05},
        {"other": (math.nan, math.nan)},
        {"step": replace(STEP, armed=False)},
        {"step": replace(STEP, phase=HOLDING)},
        {"step": replace(STEP, active=[False, True])},
        {"step": replace(STEP, scenario="another")},
    ],
)
def test_it_stops_at_once_and_does_not_call_that_a_cut(guard, change):
    status = tick(guard, TICK, **change)
    assert (status.command, status.stop) == (STOP, "")


@pytest.mark.parametrize(("silent", "limit"), [("command", 0.35), ("other", 0.35), ("step", 1.55)])
def test_it_stops_on_silence_and_goes_on_afterwards(guard, silent, limit):
    stopped = next(n * TICK for n in range(1, 99) if tick(guard, n * TICK, **{silent: None}).command == STOP)
    assert 0.2 < stopped <= limit + 1e-9
    assert tick(guard, stopped + TICK).command == AHEAD


def test_a_command_that_arrives_late_is_stale(guard):
    tick(guard, 5.0, command=None)
    guard.hear_command(AHEAD, answers=0.0)
    assert tick(guard, 5.05, command=None).command == STOP


def test_commands_are_kept_finite_forward_and_within_the_limits(guard):
    assert tick(guard, command=(math.nan, 0.0)).command == AHEAD
    assert tick(guard, command=(9.0, -9.0)).command == (ROBOT.model.max_speed, -ROBOT.model.max_turn_rate)
    assert tick(guard, command=(-0.1, 0.0)).command == STOP


def test_a_fault_lasts_until_the_next_arming(guard):
    tick(guard, TICK, fault="the pose jumped")
    assert tick(guard, 2 * TICK).fault == "the pose jumped"
    assert tick(guard, 3 * TICK, step=replace(STEP, arming=2)).command == AHEAD


def test_a_dropped_robot_is_an_obstacle_where_it_was_last_seen(guard):
    step = replace(STEP, active=[True, False], poses=[MIDDLE, (1.82, 1.5, 0.0)])
    assert tick(guard, TICK, other=(math.nan, math.nan), step=step).stop == "b"
    assert tick(guard, 2 * TICK, (1.5, 1.5, math.pi), (math.nan, math.nan), step).command == AHEAD


@pytest.mark.parametrize(("heading", "stop"), [(math.pi, "wall"), (0.0, ""), (math.pi / 2, "")])
def test_a_robot_too_near_a_wall_may_leave_or_go_along_it(guard, heading, stop):
    assert tick(guard, TICK, (ROBOT.model.radius + 0.015, 1.5, heading)).stop == stop


def test_a_robot_too_near_a_teammate_may_turn_and_leave():
    near = (1.5 + 2 * ROBOT.model.radius + 0.01, 1.5)
    assert tick(Guard(SCENARIO, 0), other=near).stop == "b"
    assert tick(Guard(SCENARIO, 0), other=near, command=(0.0, 1.0)).command == (0.0, 1.0)
    assert tick(Guard(SCENARIO, 0), pose=(1.5, 1.5, math.pi), other=near).command == AHEAD


@settings(max_examples=25)
@given(st.floats(-0.6, 0.6), st.floats(-0.6, 0.6), st.floats(-math.pi, math.pi), st.integers(0, 3))
def test_robots_at_full_speed_touch_nothing(aim_a, aim_b, bearing, delay):
    """They start 0.8 m apart, roughly facing, and see each other `delay` ticks late."""
    offset = 0.4 * np.array([math.cos(bearing), math.sin(bearing)])
    poses = [(*(1.5 - offset), bearing + aim_a), (*(1.5 + offset), bearing + math.pi + aim_b)]
    guards, velocities, seen = [Guard(SCENARIO, k) for k in (0, 1)], [STOP, STOP], deque([poses], maxlen=delay + 1)
    stops = set()
    for n in range(260):
        statuses = [tick(guards[k], n * TICK, poses[k], seen[0][1 - k], command=(9.0, 0.0)) for k in (0, 1)]
        velocities = [accelerate(v, s.command, ROBOT.model, TICK) for v, s in zip(velocities, statuses, strict=True)]
        poses = [advance(pose, velocity, TICK) for pose, velocity in zip(poses, velocities, strict=True)]
        seen.append(poses)
        stops |= {status.stop for status in statuses}
        assert math.dist(poses[0][:2], poses[1][:2]) > 2 * ROBOT.model.radius
        assert SCENARIO.floor.distance(np.array(poses)[:, :2]).min() > ROBOT.model.radius
    assert stops - {""}


def test_it_names_what_it_waits_for(guard):
    assert guard.awaited() == ""
    tick(guard, TICK, step=replace(STEP, scenario="another"), hold="no scan")
    assert guard.awaited().startswith("no scan; the hub runs another scenario")
    tick(guard, 5.0, step=None)
    assert "no hub on /team/step" in guard.awaited()
