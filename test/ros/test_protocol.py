import math

import pytest
from caql_ros.control.messages import Report
from geometry_msgs.msg import Pose
from std_msgs.msg import String

from caql_ros.ros import protocol
from caql_ros.ros.node import visitor


@pytest.mark.parametrize("heading", [0.0, 1.0, -3.0])
def test_a_pose_survives_the_trip_even_with_a_quaternion_that_is_not_unit(heading):
    pose = Pose()
    protocol.place(pose, (1, -2, heading))
    pose.orientation.z, pose.orientation.w = 2 * pose.orientation.z, 2 * pose.orientation.w
    assert protocol.planar(pose) == pytest.approx((1, -2, heading))


def test_a_time_just_under_a_second_is_a_valid_stamp():
    stamp = protocol.stamp(math.nextafter(3.0, 0))
    assert (stamp.sec, stamp.nanosec) == (3, 0)


def test_only_whole_messages_of_this_version_get_through():
    good = '{"version": 1, "run": "r", "step": 2, "move": 3, "play": 4, "cut": false}'
    reports = []
    with visitor("listener") as node:
        receive = protocol.decoder(node, "/a/report", Report, reports.append)
        for text in ["", "hello", "[]", "3", "{}", good[:-9], good.replace("1", "2"), good.replace("cut", "cat"), good]:
            receive(String(data=text))
    assert reports == [Report("r", 2, 3, 4, False)]
