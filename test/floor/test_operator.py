"""What `caql arm`, `stop` and `doctor` refuse to take for granted."""

import pytest
from geometry_msgs.msg import TwistStamped
from stand_in.faults import lanes
from stand_in.lab import Lab

from caql_ros.ros.node import visitor


def test_a_second_run_on_odometry_waits_to_be_told_where_each_robot_stands(tmp_path):
    content = lanes(3.0, [{"scan": False}] * 2)
    with Lab(tmp_path, content) as lab:
        lab.start([{"sensors": ["odom"]}] * 2)
        lab.arm()
        lab.wait_to_drive(0.4)
        lab.processes["workstation"].terminate()
        lab.finish()
        lab.wait(lab.at_rest)
        lab.processes["a"].terminate()
        lab.processes["a"].wait()
        lab.start_robot("a")
        lab.truth["carry"][1] = (*lab.scenario.starts[1], 0.0) - lab.truth["pose"][1]

        lab.start_run("--laps", 1)
        lab.be_refused("a: it has driven")
        lab.processes["arm"].terminate()
        doctor = lab.caql("doctor", lab.file)
        assert (doctor.returncode, doctor.stdout.count("it has driven")) == (1, 2), doctor.stdout
        lab.arm("--on-mark", "b", "--not-moved")
        assert (lab.finish()[0], lab.contacts) == (0, 0), lab.logs()
        assert lab.truth["pose"][:, :2] == pytest.approx(lab.scenario.goals, abs=0.21)


def test_a_foreign_command_blocks_arming_and_fails_a_stop_but_an_idle_publisher_does_neither(tmp_path):
    with Lab(tmp_path, lanes(8.0)) as lab, visitor("teleop") as node:
        publisher, turn = node.create_publisher(TwistStamped, "/a/cmd_vel", 1), TwistStamped()
        turn.twist.angular.z = 0.3
        lab.start([{}, {}])
        lab.arm()
        lab.wait_to_drive(0.1)
        stop = lab.caql("stop", "--timeout", 60)
        assert (stop.returncode, stop.stdout) == (0, "Stopped: a, b.\n"), stop.stderr

        named = f"{node.get_name()} sends commands on /a/cmd_vel"
        for command in (["arm", "--timeout", 3], ["stop", "--timeout", 60], ["doctor", lab.file]):
            with lab.repeating(lambda: publisher.publish(turn)):
                lab.wait(lambda: named in lab.log().splitlines()[-1])
                result = lab.caql(*command)
            assert result.returncode == 1 and named in result.stdout + result.stderr, result
        lab.arm()
        lab.wait_to_drive(0.1)
        assert lab.contacts == 0


def test_a_robot_that_never_started_is_not_assumed_to_be_on_its_mark(tmp_path):
    content = lanes(3.0, [{"localization": "mocap", "scan": False}] * 2)
    with Lab(tmp_path, content) as lab:
        lab.truth["pose"][1] = (1.5, 0.5, 0.0)  # Switched off, in the other's lane.
        lab.start_run("--laps", 1)
        lab.start_robot("a")
        lab.start_base(0, sensors=["mocap"])
        for where, refusal in [((), "has not been seen"), (("--at", 9, 9), "off the floor")]:
            result = lab.caql("drop", "b", *where, "--timeout", 60)
            assert (result.returncode, refusal in result.stderr) == (1, True), result.stderr
        assert lab.caql("drop", "b", "--at", 1.5, 0.5, "--timeout", 60).returncode == 0
        lab.arm()
        assert (lab.finish()[0], lab.contacts) == (0, 0), lab.logs()
        assert lab.truth["pose"][0, 0] > 2.25
