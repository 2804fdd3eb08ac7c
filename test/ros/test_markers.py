import math
import time

import rclpy
import short_day
from visualization_msgs.msg import Marker, MarkerArray

from caql_ros.ros import protocol
from caql_ros.ros.markers import Markers
from caql_ros.ros.node import visitor


def test_a_learned_obstacle_is_shown_and_a_robot_with_no_pose_is_removed():
    shown, deadline = {}, time.monotonic() + 120
    with visitor("viewer") as node:
        node.create_subscription(
            MarkerArray, protocol.MARKERS, lambda view: shown.update({(m.ns, m.id): m for m in view.markers}), 10
        )
        markers = Markers(node, short_day.FLAT)
        while not shown and time.monotonic() < deadline:
            markers.publish([(1, 1, 0), (math.nan,) * 3], short_day.FLAT.goals, [], blocked=[(2.5, 3.0)])
            rclpy.spin_once(node, timeout_sec=0.1)
    assert [(point.x, point.y) for point in shown["learned_obstacles", 0].points] == [(2.5, 3.0)]
    assert [shown["robots", k].action for k in (0, 1)] == [Marker.ADD, Marker.DELETE]
