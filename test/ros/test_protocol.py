import math

import pytest
import rclpy
from geometry_msgs.msg import Pose
from std_msgs.msg import String

from caql_ros.messages import Hold, Status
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
    good = '{"version": 2, "scenario": "s", "time": 3.5, "hold": "no_hub"}'
    bad = ["", "hello", "[]", "3", "{}", good[:-9], good.replace("2", "1"), good.replace("hold", "held")]
    statuses = []
    with visitor("listener") as node:
        protocol.listen(node, "/a/guard", Status, statuses.append, protocol.EVERY)
        publisher = node.create_publisher(String, "/a/guard", protocol.EVERY)
        for text in [*bad, good.replace("no_hub", "no_pub"), good]:
            publisher.publish(String(data=text))
        while not statuses:
            rclpy.spin_once(node, timeout_sec=0.1)
    assert statuses == [Status("s", 3.5, hold=Hold.NO_HUB)]
