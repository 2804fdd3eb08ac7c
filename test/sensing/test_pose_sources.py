import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from stand_in.bench import Bench, ring

from caql_ros.sensing.pose_sources import Amcl, MotionCapture

TURN_UP = Rotation.from_euler("x", -90, degrees=True)  # From a Z-up frame to Motive's.


def captured(up, position, rotation, origin=(0, 0, 0)):
    source = MotionCapture("/body", up, origin)
    for tick in range(10):
        source.read_body(tick / 100, position, rotation.as_quat())
    return source


@pytest.mark.parametrize("heading", [0.0, 0.7, -2.5])
def test_y_up_and_z_up_give_the_same_pose(heading):
    turn, position = Rotation.from_euler("z", heading), (1.0, 2.0, 0.2)
    for source in (
        captured("z", position, turn),
        captured("y", TURN_UP.apply(position), TURN_UP * turn),
        captured("y", TURN_UP.apply(position), TURN_UP * turn * TURN_UP.inv()),
    ):
        assert source.lost(0.1) == ""
        assert source.pose(0.1) == pytest.approx((1.0, 2.0, heading))


@pytest.mark.parametrize(("position", "heading"), [((1.0, 2.0, 0.2), 0.0), ((1.0, 0.1, 0.2), 1.0)])
def test_y_up_read_as_z_up_is_refused_with_the_fix(position, heading):
    rotation = TURN_UP * Rotation.from_euler("z", heading) * TURN_UP.inv()
    assert "`mocap_up: y`" in captured("z", TURN_UP.apply(position), rotation).lost(0.1)


@pytest.mark.parametrize(
    ("position", "quaternion", "why"),
    [((0, 0, 0), (0, 0, 0, 0), "not tracked"), ((1, 3, 3), (0, 0, 0, 1), "check its rigid body")],
)
def test_a_body_that_the_other_axis_would_not_mend_is_not_told_to_set_it(position, quaternion, why):
    source = MotionCapture("/body", "z", (0, 0, 0))
    source.read_body(0.0, position, quaternion)
    assert why in source.lost(0.0) and "mocap_up" not in source.lost(0.0)


def test_the_motion_captures_origin_is_placed_on_the_map():
    source = captured("z", (1.0, 0.0, 0.2), Rotation.identity(), origin=(2.0, 3.0, math.pi / 2))
    assert source.pose(0.1) == pytest.approx((2.0, 4.0, math.pi / 2))


@pytest.mark.parametrize(("key", "value", "why"), [("lost", "nan", "not finite"), ("silent", "mocap", "no pose on")])
def test_a_lost_pose_is_withheld_until_it_returns(key, value, why):
    bench = Bench(ring(localization="mocap")).arm()
    bench.me[key] = value
    bench.run(0.35)
    assert bench.senses.pose is None and why in bench.senses.hold and "/vrpn_mocap/robot1/pose" in bench.senses.hold
    bench.me[key] = ""
    bench.run(0.3)
    assert bench.error < 0.01 and not bench.senses.hold and not bench.faults


def test_odometry_counts_from_where_the_robot_stood_when_armed():
    bench = Bench(ring(), sensors=("odom",))
    bench.body.odometry = np.array([7.0, -3.0, 2.0])
    bench.run(0.5)
    bench.arm().run(1.0, (0.2, 0.0))
    assert bench.senses.pose == pytest.approx((0.7, 4.5, 0.0), abs=0.005)


@pytest.mark.parametrize("seconds", [0.5, 3.0])
def test_an_odometry_reset_is_a_fault_and_leaves_the_robot_where_it_was(seconds):
    bench = Bench(ring()).arm()
    bench.run(seconds, (0.2, 0.0))
    bench.me["reset_odometry"] = True
    bench.run(0.2)
    assert len(bench.faults) == 1 and "reset" in bench.faults[0]
    bench.run(1.0, (0.2, 0.0))
    assert bench.error < 0.005


def test_a_guard_that_stalls_knows_that_its_standby_stopped_the_robot():
    bench = Bench(ring(), sensors=("odom",)).arm()
    bench.run(1.0, (0.2, 0.0))
    bench.body.move(0.25)
    bench.ticks += 100
    bench.run(0.3)
    assert not bench.faults and bench.error < 0.005


@pytest.mark.parametrize("restarted", [False, True])
def test_after_a_silence_odometry_is_believed_unless_it_counts_from_zero(restarted):
    bench = Bench(ring(), sensors=("odom",)).arm()
    bench.run(2.0, (0.2, 0.0))
    bench.me["silent"] = "odom"
    bench.run(2.0)
    if restarted:
        bench.body.odometry = np.array([0.0, 0.0, 1.0])  # A TurtleBot3 takes its heading from its IMU.
    else:
        bench.body.obey(bench.now, (0.2, 0.0))
        bench.body.move(2.0)
    bench.me["silent"] = ""
    bench.run(0.3)
    assert len(bench.faults) == 1 and bench.error < 0.005


def test_odometry_holds_when_its_budget_is_spent():
    bench = Bench(ring(odometry_budget=0.5, scan_sees_walls=False)).arm()
    bench.drive(0.0, length=2.0)
    assert "budget of 0.5 m is spent" in bench.senses.hold
    assert bench.me["driven"] == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("drift", [{"slip": 0.01}, {"slip": -0.01}, {"veer": 0.01}, {"veer": -0.01}], ids=str)
def test_odometry_that_keeps_to_a_wall_holds_before_its_drift_reaches_it(drift):
    bench = Bench(ring(scan=False), **drift).arm()
    bench.drive(-math.pi / 2, 0.2)
    bench.drive(math.pi, 0.3)
    bench.drive(-math.pi / 2, 3.8)
    assert "may have drifted" in bench.senses.hold
    assert bench.me["driven"] > 1.5 and bench.me["least_gap"] > 0


def drive_north(source, begin, end):
    """0.2 m/s along the odometry's x axis, which is the map's north. The robot's clock is an hour ahead."""
    for now in np.arange(begin, end, 0.05):
        source.read_stamped(now, now + 3600, (0.2 * now, 0.0, 0.0))
        source.reckoning.command(now, (0.2, 0.0))


def test_a_late_amcl_update_is_matched_to_the_odometry_of_its_scan_and_carried_forward():
    source = Amcl("/odom", "/amcl_pose")
    drive_north(source, 0.0, 2.0)
    assert source.lost(2.0) == "no pose on /amcl_pose" and source.wants_update
    source.update(3601.0, (3.0, 1.2, math.pi / 2))
    drive_north(source, 2.0, 3.0)
    assert source.pose(3.0) == pytest.approx((3.0, 1.6, math.pi / 2), abs=0.005)
    assert (source.lost(3.0), source.hold(), source.take_fault(), source.wants_update) == ("", "", "", False)


def test_amcl_that_falls_silent_holds_and_amcl_that_jumps_is_a_fault():
    source = Amcl("/odom", "/amcl_pose")
    drive_north(source, 0.0, 1.0)
    source.update(3600.5, (3.0, 1.1, math.pi / 2))
    drive_north(source, 1.0, 6.2)
    assert "no update on /amcl_pose" in source.hold() and source.wants_update
    source.update(3606.0, (3.5, 2.2, math.pi / 2))
    assert not source.hold() and "jumped" in source.take_fault()
