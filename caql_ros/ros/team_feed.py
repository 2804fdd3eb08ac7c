"""The hub's topics, fed into one robot's `TeamView`."""

from __future__ import annotations

import math
import time

from geometry_msgs.msg import PoseArray

from caql_ros.messages import RunState
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode
from caql_ros.safety.team_view import TeamView

DEAF = 20.0  # s after which a simulation's node that has never heard the hub ends, so as to be started again.


def follow_team(node: RunNode, view: TeamView) -> None:
    """Subscribe `view` to the shared poses and the run's state."""
    protocol.listen(node, protocol.RUN, RunState, view.hear_state)
    node.create_subscription(
        PoseArray, protocol.POSES, lambda team: view.hear_poses(protocol.planar_rows(team)), protocol.LATEST
    )
    if not node.settings.simulated:
        return
    hub_since = math.inf

    def watch() -> None:
        """On a busy machine DDS now and then fails to match one pair of endpoints, for good. A new process will."""
        nonlocal hub_since
        if view.state and view.has_poses:
            timer.cancel()
        elif view.state or view.has_poses or node.count_publishers(protocol.RUN):
            hub_since = min(hub_since, time.monotonic())
            node.finished = time.monotonic() - hub_since > DEAF

    timer = node.create_timer(1.0, watch)
