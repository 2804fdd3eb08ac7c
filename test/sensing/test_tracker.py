import math

import numpy as np
import pytest
from stand_in.bench import Bench, ring

EAST, NORTH, WEST, SOUTH = 0, math.pi / 2, math.pi, -math.pi / 2
TOUR = [EAST, NORTH, EAST, SOUTH, WEST, WEST]


def tracked(**quirks):
    return Bench(ring(localization="mocap", scan=False), sensors=("mocap",), **quirks).arm()


def test_noisy_late_poses_of_slipping_wheels_are_tracked_within_the_guards_slack():
    bench, errors = tracked(noise=0.02, delay=0.15, slip=0.1), []
    for heading in TOUR * 10:
        bench.drive(heading)
        errors.append(bench.error)
    assert bench.faults == []
    assert np.mean(errors) < 0.012 and max(errors) < 0.03
    assert bench.sensing.source.tracker.noise == pytest.approx(0.02, rel=0.3)


@pytest.mark.parametrize("delay", [0.0, 0.15, 0.3])
def test_the_delay_is_found_and_the_pose_is_led_over_it(delay):
    bench = tracked(delay=delay)
    for heading in TOUR:
        bench.drive(heading)
    assert bench.sensing.source.reckoning.delay == pytest.approx(delay, abs=0.03)
    bench.drive(EAST)
    bench.run(1.0, (0.2, 0.0))
    assert bench.error < 0.008 and bench.faults == []


def test_a_robot_that_goes_half_as_far_and_drifts_sideways_is_no_fault():
    bench = tracked(slip=0.5, sideways=0.1)
    for heading in TOUR * 2:
        bench.drive(heading)
    assert bench.faults == []


@pytest.mark.parametrize("noise", [0.0005, 0.02])
def test_a_frozen_pose_is_noticed_within_a_move(noise):
    bench = tracked(noise=noise)
    bench.me["lost"] = "frozen"
    bench.drive(EAST)
    assert "contradicts the commands" in bench.faults[0]
    assert bench.me["driven"] < 0.15


def test_a_pose_that_faces_backwards_is_noticed_within_the_margin():
    bench = tracked()
    bench.quirks.slip = 2.0
    bench.drive(EAST)
    assert "contradicts the commands" in bench.faults[0]
    assert abs(bench.me["pose"][0] - 0.5) < 0.05


@pytest.mark.parametrize(
    ("carry", "fault"), [((0, 0.1, 0), "contradicts"), ((0.5, 0, 0), "jumped"), ((0, 0, 2), "jumped")]
)
def test_a_pushed_or_carried_robot_is_a_fault_only_when_armed(carry, fault):
    bench = tracked()
    bench.me["carry"] = carry
    bench.run(0.3)
    assert fault in bench.faults[0]
    bench.armed, bench.faults = False, []
    bench.tick()
    bench.me["carry"] = carry
    bench.run(0.3)
    bench.arm().run(1.0)
    assert bench.faults == [] and bench.error < 0.01
