import pytest

from caql_ros.control.anchor import Anchor
from caql_ros.control.messages import DONE, Step
from caql_ros.control.pose_sources import Odometry

START = (1.0, 2.0, 0.0)


def guard(file, x):
    odometry = Odometry("/odom", 5.0, START)
    anchor = Anchor(odometry, file)
    for tick in range(10):
        odometry.read(tick / 20, (x, 0.0, 0.0))
    return odometry, anchor


def step(run="a", **fields):
    return Step(run, "hash", [], [], [], **fields)


@pytest.fixture
def file(tmp_path):
    """The memory of a guard that anchored at x = 7 and then drove 2 m."""
    odometry, anchor = guard(tmp_path / "anchor", 7.0)
    anchor.follow(step())
    anchor.follow(step(armed=True, step=1))
    for tick in range(10, 211):
        odometry.reckoning.command(tick / 20, (0.2, 0.0))
    anchor.follow(step(armed=True, step=9))
    anchor._writer.shutdown()
    return tmp_path / "anchor"


@pytest.mark.parametrize("heard", [step(armed=True, step=9), step(run="a new hub")])
def test_a_restarted_guard_keeps_its_place_and_its_spent_budget(file, heard):
    odometry, anchor = guard(file, 9.0)
    assert anchor.follow(heard) == ""
    assert odometry.pose(0.5) == pytest.approx((3.0, 2.0, 0.0)) and odometry.spent == pytest.approx(2.0)


def test_the_run_after_one_that_ended_begins_at_the_start(file):
    odometry, anchor = guard(file, 9.0)
    anchor.follow(step(phase=DONE, step=20))
    odometry.read(0.5, (9.0, 0.0, 0.0))
    anchor._writer.shutdown()
    assert odometry.pose(0.5) == pytest.approx(START) and odometry.spent == 0 and not file.exists()


def test_a_robot_without_its_anchor_does_not_join_a_run_under_way(tmp_path):
    odometry, anchor = guard(tmp_path / "anchor", 9.0)
    assert "started after the run began" in anchor.follow(step(armed=True, step=9))
    assert not odometry.anchored and anchor.follow(step(run="next")) == ""
