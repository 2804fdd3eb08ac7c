import math
from collections import deque

import numpy as np
import open_floor
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from run_state import armed_state

from caql_ros.messages import Hold
from caql_ros.motion.unicycle import STOP, TICK, accelerate, advance
from caql_ros.safety.guard import Guard
from caql_ros.sensing.senses import Senses

SCENARIO = open_floor.load()
ROBOT = SCENARIO.robots[0]
AHEAD = (0.2, 0.0)
MIDDLE, CORNER, STALE = (1.5, 1.5, 0.0), (2.5, 2.5, 0.0), (math.nan,) * 3
ARMED = armed_state(SCENARIO)


def tick(guard, now, pose=MIDDLE, team=(MIDDLE, CORNER), state=ARMED, command=AHEAD, **senses):
    """One tick, before which the guard hears everything that is not None."""
    if state:
        guard.team.hear_state(state)
    if team:
        guard.team.hear_poses(np.array(team))
    if command:
        guard.hear_command(command, guard.status.time)
    return guard.tick(now, Senses(pose, **senses))


def started(index=0, **heard):
    guard = Guard(SCENARIO, index)
    for now in (-TICK, 0.0):
        tick(guard, now, **heard)
    return guard


@pytest.fixture
def guard():
    driving = started()
    assert driving.status.command == AHEAD
    return driving


@pytest.mark.parametrize(
    ("change", "hold"),
    [
        ({"pose": None, "hold": "odom is silent"}, Hold.SENSING),
        ({"pose": (math.nan, 1.0, 0.0)}, Hold.SENSING),
        ({"pose": (-4.0, 1.0, 0.0)}, Hold.SENSING),
        ({"hold": "the battery is flat"}, Hold.SENSING),
        ({"fault": "the pose jumped"}, Hold.FAULT),
        ({"state": armed_state(SCENARIO, phase="waiting")}, Hold.DISARMED),
        ({"state": armed_state(SCENARIO, phase="stopped", ended=0.0)}, Hold.NO_HUB),
        ({"state": armed_state(SCENARIO, membership=["dropped", "member"])}, Hold.DROPPED),
        ({"state": armed_state(SCENARIO, scenario_hash="another")}, Hold.OTHER_SCENARIO),
    ],
)
def test_it_holds_at_once_with_a_code_and_a_text(guard, change, hold):
    status = tick(guard, TICK, **change)
    assert (status.command, status.hold, status.stops) == (STOP, hold, 0) and status.why


@pytest.mark.parametrize(
    ("silence", "limit"),
    [({"command": None}, 0.35), ({"team": None}, 0.35), ({"team": (STALE, CORNER)}, 0.35), ({"state": None}, 1.55)],
)
def test_it_stops_on_silence_and_goes_on_afterwards(guard, silence, limit):
    stopped = next(n * TICK for n in range(1, 99) if tick(guard, n * TICK, **silence).command == STOP)
    assert 0.2 < stopped <= limit + 1e-9
    assert tick(guard, stopped + TICK).command == AHEAD


def test_neither_a_silent_teammate_nor_a_low_battery_stops_it(guard):
    statuses = [tick(guard, n * TICK, team=(MIDDLE, STALE), battery_low=True) for n in range(1, 99)]
    assert {(status.command, status.battery_low) for status in statuses} == {(AHEAD, True)}


def test_a_command_that_arrives_late_is_stale(guard):
    tick(guard, 5.0, command=None)
    guard.hear_command(AHEAD, answers=0.0)
    assert tick(guard, 5.05, command=None).hold is Hold.NO_AGENT


def test_commands_are_kept_finite_forward_and_within_the_limits(guard):
    assert tick(guard, TICK, command=(math.nan, 0.0)).command == AHEAD
    assert tick(guard, 2 * TICK, command=(9.0, -9.0)).command == (ROBOT.model.max_speed, -ROBOT.model.max_turn_rate)
    assert tick(guard, 3 * TICK, command=(-0.1, 0.0)).command == STOP


def test_a_fault_lasts_until_the_next_arming_and_meanwhile_the_robot_may_be_carried(guard):
    tick(guard, TICK, fault="the pose jumped")
    assert tick(guard, 2 * TICK).fault == "the pose jumped" and not guard.in_action(2 * TICK)
    assert tick(guard, 3 * TICK, state=armed_state(SCENARIO, arming=2)).command == AHEAD


def test_a_robot_that_was_taken_off_the_floor_does_not_rejoin_before_it_is_armed(guard):
    tick(guard, TICK, state=armed_state(SCENARIO, membership=["gone", "member"]))
    assert tick(guard, 2 * TICK).hold is Hold.FAULT
    assert tick(guard, 3 * TICK, state=armed_state(SCENARIO, arming=2)).command == AHEAD


@pytest.mark.parametrize(
    ("word", "hold", "limit"),
    [
        ({"membership": ["member", "member"]}, Hold.UNSEEN, ""),
        ({"membership": ["member", "placed"], "last_seen": [None, (1.79, 1.5, 0.0)]}, Hold.NONE, "b"),
        ({"membership": ["member", "gone"]}, Hold.NONE, ""),
    ],
)
def test_a_teammate_that_was_never_seen_is_where_the_operator_says_or_nobody_drives(word, hold, limit):
    status = started(team=(MIDDLE, STALE), state=armed_state(SCENARIO, stranded=[False, True], **word)).status
    assert (status.hold, status.limit) == (hold, limit)


def test_it_stands_before_what_the_lidar_sees_counts_that_once_and_may_turn_away(guard):
    for n in range(1, 9):
        status = tick(guard, n * TICK, command=(0.2, 1.0), free_ahead=ROBOT.margin)
    assert (status.command, status.limit, status.stops) == ((0.0, 1.0), "obstacle", 1)


@settings(max_examples=25)
@given(st.floats(-0.6, 0.6), st.floats(-0.6, 0.6), st.floats(-math.pi, math.pi), st.integers(0, 3))
def test_robots_at_full_speed_touch_nothing(aim_a, aim_b, bearing, delay):
    """They start 0.8 m apart, roughly facing, and see each other `delay` ticks late."""
    offset = 0.4 * np.array([math.cos(bearing), math.sin(bearing)])
    poses = [(*(1.5 - offset), bearing + aim_a), (*(1.5 + offset), bearing + math.pi + aim_b)]
    guards, velocities, seen = [Guard(SCENARIO, k) for k in (0, 1)], [STOP, STOP], deque([poses], maxlen=delay + 1)
    for n in range(260):
        statuses = [tick(guards[k], n * TICK, poses[k], seen[0], command=(9.0, 0.0)) for k in (0, 1)]
        velocities = [accelerate(v, s.command, ROBOT.model, TICK) for v, s in zip(velocities, statuses, strict=True)]
        poses = [advance(pose, velocity, TICK) for pose, velocity in zip(poses, velocities, strict=True)]
        seen.append(poses)
        assert math.dist(poses[0][:2], poses[1][:2]) > 2 * ROBOT.model.radius
        assert SCENARIO.floor.distance(np.array(poses)[:, :2]).min() > ROBOT.model.radius
    assert any(status.stops for status in statuses)
