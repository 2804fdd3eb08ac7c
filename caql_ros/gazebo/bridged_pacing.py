"""The pacing node where `ros_gz_bridge` carries Gazebo's control service."""

from __future__ import annotations

from typing import Any

from ros_gz_interfaces.srv import ControlWorld

from caql_ros.gazebo.pacing import Pacing
from caql_ros.gazebo.throttle import Control
from caql_ros.ros.node import run_node


class BridgedPacing(Pacing):
    """The bridge keeps a request until Gazebo is up, so one that is sent counts as answered."""

    def connect(self, service: str) -> Control:
        """Reach the control service over ROS."""
        client: Any = self.create_client(ControlWorld, service)

        def control(pause: bool, steps: int) -> bool:
            if not client.service_is_ready():
                return False
            request = ControlWorld.Request()
            request.world_control.pause, request.world_control.multi_step = pause, steps
            client.call_async(request)
            return True

        return control


if __name__ == "__main__":
    run_node(BridgedPacing)
