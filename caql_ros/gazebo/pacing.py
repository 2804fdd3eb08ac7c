"""The node that makes Gazebo wait for the guards.

It is not part of the relay, because a request on Gazebo's Python transport holds the interpreter's lock, and would
deadlock with the relay's callbacks.
"""

from __future__ import annotations

from typing import Any

from nav_msgs.msg import Odometry

from caql_ros.gazebo import bindings
from caql_ros.gazebo.throttle import Control, Throttle
from caql_ros.gazebo.topics import control_service
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode, run_nodes
from caql_ros.ros.pacer import Pacer

TIMEOUT_MS = 1000


class Pacing(RunNode):
    """Wires a `Throttle` to the run's clock, to the guards' answers, and to Gazebo's control service."""

    def __init__(self, **options: Any) -> None:
        super().__init__("gazebo_pacing", **options)
        self.throttle = throttle = Throttle(self.settings.speed, self.connect(control_service(self.scenario)))
        pacer: Pacer = Pacer(self, lambda: throttle.answer(pacer.answered))
        self.create_subscription(
            Odometry,
            protocol.topic(self.scenario.names[0], protocol.ODOM),
            lambda odom: throttle.tick(protocol.seconds(odom.header.stamp)),
            protocol.RELIABLE,
        )
        self.create_timer(0.1, throttle.nudge)

    def connect(self, service: str) -> Control:
        """Reach the control service on Gazebo's Python transport."""
        gazebo = bindings.node()
        kinds = bindings.message("world_control", "WorldControl"), bindings.message("boolean", "Boolean")

        def control(pause: bool, steps: int) -> bool:
            return gazebo.request(service, kinds[0](pause=pause, multi_step=steps), *kinds, TIMEOUT_MS)[0]

        return control


def main() -> None:
    """Pace the Gazebo of a plan."""
    run_nodes(Pacing)
