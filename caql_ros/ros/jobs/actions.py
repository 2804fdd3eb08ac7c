"""The team's Nav2 actions, as a client of the jobs' topics.

An action's client asks for its result once, and only the process that was asked can answer. So a run serves the actions
from a process of their own, where a goal outlives a hub that is killed.
"""

from __future__ import annotations

import json
import time
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_msgs.msg import String

from caql_ros.ros.jobs import topics
from caql_ros.ros.node import RunNode, run_nodes
from caql_ros.world.scenario import Scenario

ASK_EVERY = 0.25  # s of real time between repeats of a request, which is also how long a cancel may wait.
LAST_RESULTS = 0.5  # s at the end of a run, for results to be sent, and sent again if they are lost.


class Nav2Actions:
    """Serves each robot's action on `node`. It needs `nav2_msgs`."""

    def __init__(self, node: Node, scenario: Scenario) -> None:
        from caql_ros.ros.jobs.nav2 import Nav2Server

        self._node = node
        requests = (topics.SEND, topics.CANCEL, topics.ASK)
        self._publishers = {name: node.create_publisher(String, name, topics.EVERY) for name in requests}
        self._servers = [Nav2Server(node, scenario, index, self._publish) for index in range(len(scenario.robots))]
        node.create_subscription(String, topics.JOBS, self._hear_job, topics.EVERY)
        node.create_subscription(String, topics.STATUS, self._hear_status, topics.LATEST)
        node.create_timer(ASK_EVERY, self._ask, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def close(self) -> None:
        """Give the goals that are open a result."""
        deadline = time.monotonic() + LAST_RESULTS * any(server.goals for server in self._servers)
        while self._node.executor and (left := deadline - time.monotonic()) > 0:
            for server in self._servers:
                server.end_run()
            self._node.executor.spin_once(left)

    def _publish(self, topic: str, message: String) -> None:
        self._publishers[topic].publish(message)

    def _ask(self) -> None:
        for server in self._servers:
            server.ask()

    def _hear_job(self, message: String) -> None:
        job = json.loads(message.data)
        for server in self._servers:
            server.hear_job(job)

    def _hear_status(self, message: String) -> None:
        status = json.loads(message.data)
        for server in self._servers:
            server.hear_status(status)


class ActionsNode(RunNode):
    """The actions, apart from the hub."""

    def __init__(self, **options: Any) -> None:
        super().__init__("nav2_actions", **options)
        self._actions = Nav2Actions(self, self.scenario)

    def close(self) -> None:
        """Leave no client waiting."""
        self._actions.close()


def main() -> None:
    """Serve the actions of a plan."""
    run_nodes(ActionsNode)
