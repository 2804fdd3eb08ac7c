"""Refuses a run that would share its topics with another run, or a simulation that could move a real base."""

from __future__ import annotations

import os
from typing import Any

from caql_ros.errors import RunError
from caql_ros.ros import local_simulation, protocol
from caql_ros.ros.node import RunNode, run_nodes

# Seconds for the domain's other nodes to introduce themselves. A hub soon does, and a guard within DDS's default 3 s.
DISCOVERY, DISCOVERY_ABOARD = 0.6, 3.5


def refuse_hub(node: RunNode, ours: int = 0) -> None:
    """Raise a `RunError` if there are more hubs than `ours`."""
    _refuse(node, "a hub", protocol.RUN, ours)


def refuse_base(node: RunNode, robot: str, ours: int = 0) -> None:
    """Raise a `RunError` if a simulated robot has more bases than `ours`."""
    _refuse(node, "a base", protocol.topic(robot, protocol.ODOM), ours)


def _refuse(node: RunNode, what: str, topic: str, ours: int = 0) -> None:
    if node.count_publishers(topic) > ours:
        raise RunError(
            f"{what} (on {topic}) is already on ROS domain {node.context.get_domain_id()}. "
            "End it, or give this run another ROS_DOMAIN_ID."
        )


class Preflight(RunNode):
    """Looks at the ROS domain once, before the run's other nodes start. Aboard, it looks for that robot's guard."""

    def __init__(self, **options: Any) -> None:
        super().__init__("preflight", **options)
        # With this range only a profile keeps a simulation to this machine, and Fast DDS goes on without a bad one.
        by_profile = self.settings.simulated and os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "SYSTEM_DEFAULT"
        if by_profile and local_simulation.hears_the_network():
            raise RunError(
                "Fast DDS has not taken the profile that keeps a simulation from reaching real robots. "
                "Simulate with RMW_IMPLEMENTATION=rmw_cyclonedds_cpp."
            )
        self._robot = self.parameter("robot", "", "The robot that this machine is aboard, if any")
        self.create_timer(DISCOVERY_ABOARD if self._robot else DISCOVERY, self._look)

    def _look(self) -> None:
        if self._robot:
            _refuse(self, "a guard", protocol.topic(self._robot, protocol.STATUS))
        else:
            refuse_hub(self)
        for name in self.scenario.names if self.settings.simulated else ():
            refuse_base(self, name)
        self.finished = True


def main() -> None:
    """Look once, for a plan."""
    run_nodes(Preflight)
