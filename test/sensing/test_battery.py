import math

import pytest

from caql_ros.sensing.battery import Battery


@pytest.mark.parametrize(
    ("in_percent", "readings", "charge"),
    [
        (True, [0.9], 0.009),
        (False, [0.9], 0.9),
        (False, [40.0] * 3 + [0.9] * 2, 0.009),
        (False, [0.5, math.nan], 0.5),
        (False, [0.9, 31.0, 0.9], 0.9),
        (False, [31.0, 0.9, 0.9], 0.9),
        (True, [50, -1, 1e9], 0.5),
    ],
)
def test_the_scale(in_percent, readings, charge):
    battery = Battery(0.15, in_percent)
    for reading in readings:
        battery.read(0.0, reading)
    assert battery.charge == pytest.approx(charge)


def test_a_sag_is_ridden_out_and_a_rest_is_not_a_charge():
    battery, lows = Battery(0.15, True), []
    for second, percentage in enumerate([20, 10, 10, 18, 14, 14, 14, 14, 19, 99, 19, 60, 60, 60, 60]):
        battery.read(second, percentage)
        lows.append(battery.low)
    assert lows == [False] * 7 + [True] * 7 + [False]


@pytest.mark.parametrize("period", [0.5, 5.0])
def test_a_low_first_reading_parks_nothing(period):
    battery = Battery(0.15, True)
    for count, percentage in enumerate([12, 19, 19, 19, 3, 19]):
        battery.read(count * period, percentage)
        assert not battery.low


@pytest.mark.parametrize(("voltage", "low"), [(0.0, False), (10.4, True)])
def test_a_message_of_zeros_is_no_reading_but_an_empty_battery_is(voltage, low):
    battery = Battery(0.15, False)
    for second in range(9):
        battery.read(second, 0.0, voltage)
    assert battery.low == low
