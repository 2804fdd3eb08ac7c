"""The pacing node where `ros_gz_bridge` carries Gazebo's control service."""

from __future__ import annotations

import time
from typing import Any

from ros_gz_interfaces.srv import ControlWorld

from caql_ros.gazebo.pacing import TIMEOUT_MS, Pacing
from caql_ros.gazebo.throttle import Control
from caql_ros.ros.node import run_nodes


class BridgedPacing(Pacing):
    """A request counts as answered when it is sent. Gazebo may drop it silently, so each is watched."""

    def connect(self, service: str) -> Control:
        """Reach the control service over ROS."""
        client: Any = self.create_client(ControlWorld, service)
        sent: list[tuple[float, Any]] = []  # When each request is overdue, and its future.

        def control(pause: bool, steps: int) -> bool:
            if not client.service_is_ready():
                return False
            request = ControlWorld.Request()
            request.world_control.pause, request.world_control.multi_step = pause, steps
            sent.append((time.monotonic() + TIMEOUT_MS / 1000, client.call_async(request)))
            return True

        def watch() -> None:
            while sent and sent[0][0] < time.monotonic():
                _, future = sent.pop(0)
                if not (future.done() and future.result().success):
                    client.remove_pending_request(future)
                    self.throttle.lost()

        self.create_timer(0.1, watch)
        return control


def main() -> None:
    """Pace the Gazebo of a plan."""
    run_nodes(BridgedPacing)
