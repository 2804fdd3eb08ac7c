import math

import pytest

from caql_ros.control.battery import Battery


@pytest.mark.parametrize(
    ("in_percent", "readings", "charge"),
    [(True, [0.9], 0.009), (False, [0.9], 0.9), (False, [40.0, 0.9], 0.009), (False, [0.5, math.nan], 0.5)],
)
def test_the_scale(in_percent, readings, charge):
    battery = Battery(0.15, in_percent)
    for reading in readings:
        battery.read(0.0, reading)
    assert battery.charge == pytest.approx(charge)


def test_a_sag_is_ridden_out_and_a_rest_is_not_a_charge():
    battery, lows = Battery(0.15, True), []
    for second, percentage in enumerate([20, 10, 10, 18, 14, 14, 14, 19, 60]):
        battery.read(second, percentage)
        lows.append(battery.low)
    assert lows == [False] * 6 + [True, True, False]
