import math

import pytest

from caql_ros.gazebo.throttle import PATIENCE, STEPS_A_TICK, Throttle

PAUSE, RESUME = (True, 0), (False, 0)


def ticks(count):
    return True, count * STEPS_A_TICK


def throttle_at(speed, now=None):
    """A throttle, and the requests that it makes once all are up and Gazebo runs at `now`."""
    requests = []
    throttle = Throttle(speed, lambda *request: requests.append(request) or True)
    if now is not None:
        throttle.tick(now)
        throttle.answer(now)
        requests.clear()
    return throttle, requests


def test_real_time_is_left_alone_while_all_keep_up():
    throttle, requests = throttle_at(1, 1.0)
    for tick in range(21, 60):
        throttle.tick(tick / 20)
        throttle.nudge()
        throttle.answer(tick / 20)
    assert requests == []


def test_real_time_is_held_for_a_late_guard():
    throttle, requests = throttle_at(1, 1.0)
    for now in (1.05, 1.10, 1.15):
        throttle.tick(now)
    assert requests == [PAUSE]
    throttle.answer(1.15)
    assert requests == [PAUSE, RESUME]


def test_faster_than_real_time_every_stretch_is_granted():
    throttle, requests = throttle_at(0, 1.0)
    throttle.tick(1.05)
    throttle.tick(1.10)
    assert requests == []
    throttle.answer(1.10)
    assert requests == [ticks(2)]


def test_a_stepped_gazebo_that_the_user_sets_running_is_caught():
    throttle, requests = throttle_at(0, 1.0)
    for now in (1.05, 1.10, 1.15):
        throttle.tick(now)
    assert requests == [PAUSE]


@pytest.mark.parametrize("speed", [0, 1])
def test_a_users_pause_is_not_undone(speed):
    throttle, requests = throttle_at(speed, 1.0)
    throttle.tick(1.05)
    throttle.answer(1.05)
    for _ in range(5 * PATIENCE):
        throttle.nudge()
    assert requests == []


def test_ticks_are_given_until_all_are_up_and_after_a_long_silence():
    throttle, requests = throttle_at(0)
    throttle.answer(-math.inf)
    throttle.nudge()
    throttle.nudge()
    assert requests == [ticks(1), ticks(1)]
    throttle, requests = throttle_at(0, 1.0)
    throttle.tick(1.10)
    for _ in range(PATIENCE + 3):
        throttle.nudge()
    assert requests == [ticks(1)]


def test_poses_between_ticks_do_not_look_like_a_pause():
    throttle, requests = throttle_at(0, 1.02)
    throttle.tick(1.07)
    throttle.tick(1.12)
    throttle.answer(1.12)
    assert requests == [ticks(2)]


@pytest.mark.parametrize(("speed", "again"), [(0, ticks(2)), (1, RESUME)])
def test_a_lost_request_is_made_again(speed, again):
    throttle, requests = throttle_at(speed, 1.0)
    throttle.lost()
    assert requests == [again]
