import math

import open_floor
import pytest

from caql_ros.motion.unicycle import accelerate, advance, relative


def test_a_quarter_circle_is_exact_in_one_go():
    assert advance((0, 0, 0), (1.0, 1.0), math.pi / 2) == pytest.approx((1, 1, math.pi / 2))


def test_relative_measures_ahead_and_to_the_left():
    assert relative((0, 3, -3.0), (1, 1, math.pi / 2)) == pytest.approx((2, 1, math.tau - 3 - math.pi / 2))


def test_velocity_keeps_to_the_limits():
    model = open_floor.load().robots[0].model
    assert accelerate((0, 0), (9, -9), model, 0.01) == pytest.approx(
        (model.max_accel / 100, -model.max_turn_accel / 100)
    )
    assert accelerate((0, 0), (9, -9), model, 10) == (model.max_speed, -model.max_turn_rate)
