import math

import numpy as np
import pytest
from stand_in.bench import Bench, ring
from stand_in.body import BEAMS

from caql_ros.sensing import scan
from caql_ros.world.floor import Floor


@pytest.mark.parametrize("model", ["burger", "waffle_pi", "turtlebot4"])
def test_a_true_scan_fits_while_driving_with_a_person_near(model):
    bench = Bench(ring(model, localization="mocap"), noise=0.02, delay=0.15).arm()
    bench.me["person"] = (0.5, 3.9)
    for heading in [0, 0, math.pi / 2, 0, -math.pi / 2, math.pi]:
        bench.drive(heading, 0.15)
        assert not bench.senses.hold
    assert bench.me["driven"] > 0.8


@pytest.mark.parametrize("carry", [(0, 0, math.pi), (0, 0, math.pi / 2), (0, 0, 0.8), (0, -0.7, 0), (1.0, 0, 0)])
@pytest.mark.parametrize("armed", [False, True])
def test_a_reversed_misplaced_or_carried_robot_holds_until_it_is_put_back(carry, armed):
    bench = Bench(ring())
    if armed:
        bench.arm()
    bench.me["carry"] = carry
    bench.run(0.45)
    assert "/robot1/scan contradicts the floor plan" in bench.senses.hold
    bench.me["carry"] = -np.array(carry)
    bench.run(0.25)
    assert not bench.senses.hold


def test_taped_walls_are_not_looked_for():
    bench = Bench(ring(scan_sees_walls=False))
    bench.me["carry"] = (0, 0, math.pi)
    bench.run(0.5)
    assert not bench.senses.hold


def test_a_keep_out_area_that_the_lidar_sees_through_is_no_contradiction_but_an_empty_hall_is():
    bounds, origin = np.array([0.0, 0.0, 3.0, 3.0]), np.array([1.0, 1.0])
    plan = Floor(bounds, np.array([[1.3, 0.3, 2.0, 2.0]]))
    ranges = Floor(bounds, np.empty((0, 4))).ray(origin, BEAMS, 3.5)
    assert scan.fit(scan.Scan(origin, BEAMS, ranges), plan, 0.05) > 0.95
    assert scan.fit(scan.Scan(origin, BEAMS, ranges * np.nan), plan, 0.05) is None


@pytest.mark.parametrize("model", ["burger", "turtlebot4"])
def test_a_person_ahead_is_measured_and_one_beside_the_lane_is_not(model):
    bench = Bench(ring(model)).arm()
    bench.me["person"] = (1.0, 4.5)
    bench.run(0.3)
    assert bench.senses.free_ahead == pytest.approx(0.5 - 0.096 - bench.scenario.radii[0], abs=0.03)
    bench.me["person"] = (1.0, 4.85)
    bench.run(1.2)
    assert bench.senses.free_ahead == math.inf


def test_walls_and_teammates_are_not_waited_for_until_they_are_about_to_be_touched():
    bench = Bench(ring()).arm()
    bench.truth["pose"][1] = (0.85, 4.5, 0.0)
    bench.run(0.5)
    assert bench.senses.free_ahead == math.inf
    bench.drive(math.pi / 2, 0.5 - 0.174)
    bench.run(0.3)
    assert bench.senses.free_ahead == math.inf
    bench.me["carry"] = (0, 0.04, 0)
    bench.run(0.3)
    assert bench.senses.clear_ahead < 0.015


def test_a_scan_is_needed_unless_it_is_turned_off():
    assert not Bench(ring(scan=False), sensors=("odom",)).senses.hold
    assert Bench(ring(), sensors=("odom",)).senses.hold.startswith("no scan on /robot1/scan")
    bench = Bench(ring())
    bench.me["silent"] = "scan"
    bench.run(0.7)
    assert bench.senses.hold == "no scan on /robot1/scan"
