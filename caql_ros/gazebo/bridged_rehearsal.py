"""The rehearsal's node where `ros_gz_bridge` carries Gazebo's service that sets a pose."""

from __future__ import annotations

from typing import Any

from ros_gz_interfaces.srv import SetEntityPose

from caql_ros.gazebo.prop_models import PropModel
from caql_ros.gazebo.rehearsal import Move, Rehearsing
from caql_ros.ros.node import run_nodes


class BridgedRehearsing(Rehearsing):
    """A request counts as taken when it is sent."""

    def connect(self, service: str) -> Move:
        """Reach the service over ROS."""
        client: Any = self.create_client(SetEntityPose, service)

        def move(model: PropModel) -> bool:
            if not client.service_is_ready():
                return False
            request = SetEntityPose.Request()
            request.entity.name, request.entity.type = model.name, request.entity.MODEL
            request.pose.position.x, request.pose.position.y, request.pose.position.z = model.centre
            client.remove_pending_request(client.call_async(request))
            return True

        return move


def main() -> None:
    """Play the rehearsal of a plan."""
    run_nodes(BridgedRehearsing)
