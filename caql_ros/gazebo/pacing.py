"""The node that makes Gazebo wait for the guards. Run alone, it reaches Gazebo through `ros_gz_bridge`."""

from __future__ import annotations

from typing import Any

from nav_msgs.msg import Odometry

from caql_ros.gazebo.sdf import world_name
from caql_ros.gazebo.throttle import Control, Throttle
from caql_ros.gazebo.topics import control_service
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.pacer import Pacer
from caql_ros.ros.settings import Settings


def pace(node: RunNode, control: Control) -> None:
    """Wire a `Throttle` to the run's clock and to the answers of the guards."""
    throttle = Throttle(node.settings.speed, control)
    pacer: Pacer = Pacer(node, lambda: throttle.answer(pacer.answered))
    node.create_subscription(
        Odometry,
        protocol.topic(node.scenario.names[0], protocol.ODOM),
        lambda odom: throttle.tick(protocol.seconds(odom.header.stamp)),
        protocol.RELIABLE,
    )
    node.create_timer(0.1, throttle.nudge)


class BridgePacing(RunNode):
    """Paces Gazebo through the bridged control service."""

    def __init__(self, settings: Settings) -> None:
        from ros_gz_interfaces.srv import ControlWorld

        super().__init__("gazebo_pacing", settings)
        client: Any = self.create_client(ControlWorld, control_service(world_name(self.scenario)))

        def control(pause: bool, until: float) -> bool:
            if not client.service_is_ready():
                return False
            request = ControlWorld.Request()
            request.world_control.pause = pause
            request.world_control.run_to_sim_time = protocol.stamp(until)
            client.call_async(request)
            return True

        pace(self, control)


if __name__ == "__main__":
    run_node(BridgePacing)
