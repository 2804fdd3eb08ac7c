import math

import numpy as np
import open_floor
import pytest

from caql_ros.sensing.resampling import from_centre, nearest_only

BURGER = open_floor.load().robots[0].model
ANGLES = np.radians(np.arange(-180, 180, 0.5))


def test_ranges_are_from_the_centre_and_anticlockwise_from_ahead_whatever_the_mount():
    """The lidar is 4 cm behind the axle and faces left, so what it has on its right is ahead of the robot."""
    ranges = np.where(np.abs(ANGLES + math.pi / 2) < 0.02, 1.0, np.nan)
    resampled = from_centre(ANGLES, ranges, (-0.04, 0.0, math.pi / 2), BURGER)
    assert resampled[0] == pytest.approx(0.96, abs=1e-3) and resampled[90] == resampled[180] == math.inf


def test_a_dropped_echo_the_robots_own_body_and_a_blind_sector_do_not_show_a_clear_way():
    angles, ranges = np.radians(np.arange(270)), np.full(270, 2.0)
    ranges[10], ranges[20] = np.nan, 0.03
    resampled = from_centre(angles, ranges, (0.0, 0.0, 0.0), BURGER)
    assert np.flatnonzero(np.isnan(resampled)).tolist() == [10, 20, *range(270, 360)]


def test_of_a_smeared_scan_only_the_nearest_echo_is_kept():
    np.testing.assert_equal(nearest_only(np.array([2.0, np.nan, 0.5, np.inf])), [np.nan, np.nan, 0.5, np.nan])
