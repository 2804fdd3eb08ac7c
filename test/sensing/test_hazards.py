"""A robot whose agent drives straight at something, with only its senses and its guard to stop it."""

import math

import numpy as np
import pytest
from stand_in.bench import Bench, hall
from stand_in.body import BEAMS

FULL_SPEED = (0.3, 0.0)
OPEN_HALL = {"size": (20, 20), "start": (8, 10)}


@pytest.mark.parametrize("model", ["burger", "waffle_pi", "turtlebot4"])
def test_a_lidar_that_never_starts_holds_the_robot(model):
    bench = Bench(hall(model), sensors=("odom",)).arm()
    assert "`scan: false`" in bench.push(1.0, FULL_SPEED).why and not bench.me["driven"]


@pytest.mark.parametrize("floor", [{}, OPEN_HALL], ids=["room", "hall"])
@pytest.mark.parametrize("lost", [np.ones(360, bool), np.cos(BEAMS) > 0.5], ids=["all", "ahead"])
def test_a_scan_that_is_blank_now_and_then_frees_nothing(floor, lost):
    bench = Bench(hall(**floor))
    bench.me["person"] = np.add(bench.me["pose"][:2], (0.7, 0))
    bench.run(0.5)
    bench.spoil = lambda ranges: ranges * ~(lost & (bench.ticks % 28 == 0))
    assert bench.arm().push(15, FULL_SPEED).limit == "obstacle" and bench.me["least_gap"] > 0.03
    bench.me["person"] += (0, 0.5)
    assert bench.push(1.5, FULL_SPEED).limit != "obstacle"


@pytest.mark.parametrize("floor", [OPEN_HALL, {"scan_sees_walls": False}, {}], ids=["hall", "tape", "room"])
@pytest.mark.parametrize("stuck_at", [0.0, 0.02])
def test_a_lidar_that_has_never_shown_an_echo_holds_the_robot(floor, stuck_at):
    bench = Bench(hall(**floor), spoil=lambda ranges: np.full_like(ranges, stuck_at)).arm()
    assert "never shown an echo" in bench.push(1.0, FULL_SPEED).why and not bench.me["driven"]


@pytest.mark.parametrize("walls", [True, False])
def test_a_lidar_that_goes_blank_among_walls_holds_the_robot_until_it_recovers(walls):
    bench = Bench(hall(scan_sees_walls=walls)).arm()
    bench.spoil = np.zeros_like
    assert "gone blank" in bench.push(3.0, FULL_SPEED).why and bench.me["driven"] < 0.15
    bench.spoil = None
    assert bench.push(0.5, FULL_SPEED).command[0] > 0


def test_a_lidar_that_is_blind_ahead_holds_the_robot():
    bench = Bench(hall(size=(3, 3)), spoil=lambda ranges: ranges * (np.cos(BEAMS) < 0.8)).arm()
    assert "nothing ahead" in bench.push(1.0, FULL_SPEED).why


def test_a_lidar_that_has_worked_crosses_an_open_hall():
    bench = Bench(hall(size=(20, 20), start=(2.5, 10))).arm()
    assert not bench.push(15, FULL_SPEED).why and bench.me["driven"] > 3
    assert not bench.body.scan().any()


def test_a_keep_out_box_that_gives_no_echo_is_no_contradiction():
    bench = Bench(hall(**OPEN_HALL, obstacles=[[8.4, 9, 9.4, 11]]))
    bench.body.scenario = hall(**OPEN_HALL)
    bench.me["person"] = (7.0, 10.0)
    bench.run(1.0)
    assert not bench.senses.hold


def test_a_leg_inside_the_swept_circle_is_not_the_robots_own_body():
    bench = Bench(hall("waffle_pi"), leg=0.03)
    bench.me["person"] = (1.17, 1.0)
    bench.run(0.5)
    assert bench.arm().push(2.0, FULL_SPEED).limit == "obstacle" and not bench.me["driven"]


def test_a_robot_does_not_swing_its_tail_into_a_leg_and_may_turn_the_other_way():
    bench = Bench(hall("waffle_pi"), leg=0.03)
    bench.me["person"] = (0.93, 0.79)  # Beside its right rear wheel.
    bench.run(0.5)
    assert bench.arm().push(1.0, (0.0, 1.0)).limit == "obstacle" and bench.me["pose"][2] == 0
    assert bench.push(0.1, (0.0, -1.0)).command == (0.0, -1.0)


def test_echoes_of_its_own_body_do_not_stop_it():
    bench = Bench(hall("waffle_pi"), spoil=lambda ranges: np.where(np.arange(360) % 90 < 5, 0.125, ranges)).arm()
    assert bench.push(1.0, (0.2, 0.5)).command == (0.2, 0.5)


@pytest.mark.parametrize("model", ["burger", "turtlebot4"])
@pytest.mark.parametrize("beside", ["wall", "teammate"])
def test_it_stops_short_of_a_leg_beside_a_wall_or_a_teammate(model, beside):
    bench = Bench(hall(model, size=(2.5, 3), margin=0.15 if beside == "wall" else 0.02), leg=0.06)
    if beside == "teammate":
        bench.truth["pose"][1] = (2.0, 1.0, 0.0)
    bench.me["person"] = (2.41, 1.0) if beside == "wall" else (1.875, 1.0)
    status = bench.arm().push(10, FULL_SPEED)
    assert status.command == (0, 0) and bench.nearest_to_leg > 0.005


def test_yaw_that_creeps_at_rest_is_ignored_and_a_turn_by_hand_is_not():
    bench = Bench(hall(scan=False)).arm()
    for _ in range(2000):
        bench.body.odometry[2] += math.radians(3) / 60 / 20
        bench.tick()
    assert abs(bench.senses.pose[2]) < 0.003
    bench.armed = False
    for _ in range(40):
        bench.body.odometry[2] += 0.02
        bench.tick()
    assert "shows it moving" in bench.senses.hold
    bench.run(1.0)
    assert bench.senses.pose[2] == pytest.approx(0.8, abs=0.02) and not bench.senses.hold


@pytest.mark.parametrize(("ros", "held"), [({}, True), ({"odometry_drift": 0}, False)])
def test_a_longer_budget_leaves_the_drift_rule_on(ros, held):
    bench = Bench(hall(size=(12, 3), start=(1, 0.25), scan=False, odometry_budget=500, **ros)).arm()
    assert ("may have drifted" in bench.push(30, FULL_SPEED).why) == held
