"""Odometry that a scan corrects, on a stand-in base whose floor need not be as its plan says."""

import math

import numpy as np
import pytest
from stand_in.bench import Bench, hall, ring

AHEAD = (0.2, 0.0)
DRIFTING = {"slip": 0.03, "veer": 0.03}
CORRIDOR = {"size": (30, 3), "start": (2, 1), "obstacles": [[1, 1.8, 30, 3], [1, 0, 30, 0.4]]}


def errors_of_circles(bench, seconds):
    errors = []
    for _ in range(seconds):
        bench.run(1.0, (0.2, 0.25))
        assert not bench.senses.hold
        errors.append(bench.error)
    return errors


def drive_until_held(bench, seconds):
    """Straight east by its own pose, as far as it will go."""
    while bench.now < seconds and not bench.senses.hold:
        _, y, heading = bench.senses.pose
        bench.tick((0.2, 1.0 - y - 2 * heading))
    return bench.senses.hold


@pytest.mark.parametrize("model", ["burger", "turtlebot4"])
def test_a_scan_keeps_the_pose_far_past_the_budget(model):
    bench = Bench(hall(model, size=(4, 3), start=(2, 0.6), odometry_budget=1), delay=0.1, **DRIFTING).arm()
    assert max(errors_of_circles(bench, 50)) < 0.03 and bench.me["driven"] > 9


def test_the_same_odometry_alone_is_soon_far_off():
    scenario = hall(size=(4, 3), start=(2, 0.6), scan_sees_walls=False, odometry_budget=99, odometry_drift=0)
    bench = Bench(scenario, delay=0.1, slip=0.03, veer=-0.03).arm()
    assert max(errors_of_circles(bench, 50)) > 0.2


def test_a_scan_that_trails_the_odometry_does_not_drag_the_pose_back():
    bench, scans = Bench(hall(size=(4, 3), start=(2, 0.6)), **DRIFTING), []
    bench.spoil = lambda ranges: scans.append(ranges) or scans[-2:][0]  # Each is 0.2 s late: 4 cm and 3°.
    assert max(errors_of_circles(bench.arm(), 40)[20:]) < 0.02


@pytest.mark.parametrize("jolt", [(0.06, -0.05, 0.05), (0.0, -0.12, 0.0), (0.0, 0.0, 0.15)])
@pytest.mark.parametrize("when", ["on its mark", "under way"])
def test_a_careless_placing_or_a_jolt_is_corrected(jolt, when):
    bench = Bench(ring())
    if when == "under way":
        bench.arm().run(2.0, AHEAD)
    bench.me["carry"] = jolt
    bench.arm().run(2.0)
    assert bench.senses.pose == pytest.approx(bench.me["pose"], abs=0.015) and not bench.senses.hold


@pytest.mark.parametrize("thing", ["person", "teammate", "crate"])
def test_what_stands_before_a_wall_does_not_pull_the_pose(thing):
    floor = {"size": (8, 3), "start": (7.2, 1.5)}  # The east wall alone says how far east the robot is.
    bench = Bench(hall(**floor), **DRIFTING).arm()
    bench.run(1.0)
    if thing == "person":
        bench.me["person"] = (7.88, 1.5)
    elif thing == "teammate":
        bench.truth["pose"][1] = (7.87, 1.5, 0.0)
    else:
        bench.body.scenario = hall(**floor, obstacles=[[7.85, 0.7, 8, 2.3]])  # It hides most of that wall.
    bench.run(10.0)
    assert bench.error < 0.005 and not bench.senses.hold


def test_along_a_bare_corridor_doubt_grows_until_the_budget_is_spent():
    bench = Bench(hall(**CORRIDOR), **DRIFTING).arm()
    assert "no scan that fixes its pose" in drive_until_held(bench, 60)
    assert bench.me["pose"][0] == pytest.approx(3.5 + 5, abs=0.3)  # The end wall is in sight for 3.5 m.
    doubt = bench.sensing.source.doubt(0.01)
    assert doubt.radius < 0.03 and abs(doubt.along.real) > max(0.1, bench.error)
    assert bench.senses.pose[1] == pytest.approx(bench.me["pose"][1], abs=0.01)


def test_it_holds_before_it_could_touch_what_the_lidar_cannot_see():
    floor = CORRIDOR | {"start": (8, 1), "odometry_budget": 99}
    bench = Bench(hall(**floor | {"obstacles": [*CORRIDOR["obstacles"], [14, 0, 15, 1.1]]}), slip=-0.05)
    bench.body.scenario = hall(**floor)  # The box is a stairwell.
    assert "may have drifted" in drive_until_held(bench.arm(), 60)
    assert 13 < bench.me["pose"][0] < 14 - bench.scenario.radii[0] and bench.error > 0.2


def test_a_person_is_not_taken_for_the_end_of_a_corridor_and_the_real_end_clears_the_doubt():
    bench = Bench(hall(**CORRIDOR | {"size": (18, 3), "start": (8, 1), "odometry_budget": 99}), **DRIFTING).arm()
    bench.me["person"] = (17.6, 1.0)
    drive_until_held(bench, 34.5)  # It sees the person, and not yet the wall.
    assert bench.me["pose"][0] > 14.2 and bench.sensing.source.spent > 6
    assert not drive_until_held(bench, 42) and bench.error < 0.02


def test_a_scan_that_freezes_holds_the_robot_even_where_the_floor_plan_cannot_tell():
    bench = Bench(hall(**CORRIDOR | {"start": (8, 1)})).arm()
    frozen = bench.body.scan()
    bench.spoil = lambda _: frozen
    assert "repeats one scan" in drive_until_held(bench, 10) and bench.me["driven"] < 0.25
    bench.spoil = None
    bench.run(0.3)
    assert not bench.senses.hold


def test_a_robot_that_ends_a_run_on_its_mark_begins_the_next_unasked():
    bench = Bench(hall(size=(4, 3), start=(2, 0.6)), **DRIFTING).arm()
    while bench.me["pose"][2] < math.tau:
        bench.tick((0.2, 0.25))
    bench.run_id, bench.armed = "second", False
    bench.run(2.0)
    bench.arm().run(1.0)
    assert not bench.senses.hold and bench.error < 0.01


def test_a_rough_map_of_smooth_walls_gives_no_false_fix_along_them():
    rng = np.random.default_rng(0)
    pixels = [[x, 1.75, x + 0.05 * rng.integers(1, 6), 1.8] for x in np.arange(4, 20, 0.4).tolist()]
    floor = CORRIDOR | {"start": (8, 1)}
    bench = Bench(hall(**floor | {"obstacles": CORRIDOR["obstacles"] + np.array(pixels).tolist()}), **DRIFTING)
    bench.body.scenario = hall(**floor)
    assert "budget" in drive_until_held(bench.arm(), 60)
    assert bench.error < abs(bench.sensing.source.doubt(0.01).along)
