"""Goals as ROS tools send them."""

from __future__ import annotations

from geometry_msgs.msg import PoseStamped

from caql_ros.errors import InputError
from caql_ros.ros.protocol import FRAME, planar
from caql_ros.world.scenario import Place


def place_of(goal: PoseStamped) -> Place:
    """Where a goal is. An orientation that is all zeros leaves the heading free."""
    if goal.header.frame_id.lstrip("/") not in ("", FRAME):
        raise InputError(f"it is in the frame '{goal.header.frame_id}', not '{FRAME}'")
    x, y, heading = planar(goal.pose)
    turn = goal.pose.orientation
    return Place(x, y, heading if any((turn.x, turn.y, turn.z, turn.w)) else None)
