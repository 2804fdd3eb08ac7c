"""Refuses a run that would share its topics with another run, or a simulation that could move a real base."""

from __future__ import annotations

from caql_ros.errors import RunError
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.settings import Settings

DISCOVERY = 0.6  # Seconds for the domain's other nodes to introduce themselves.


def refuse_strangers(node: RunNode, robot: str | None = None, ours: int = 0, first: bool = False) -> None:
    """Raise a `RunError` if a hub, a simulated robot's base or this `robot`'s guard exists more than `ours` times.

    A run that was there `first` leaves it to a second hub to give way.
    """
    topics = {protocol.topic(robot, protocol.STATUS): "a guard"} if robot else {protocol.STEP: "a hub"}
    if first:
        topics.clear()
    if node.settings.simulated:
        topics |= {protocol.topic(name, protocol.ODOM): "a base" for name in node.scenario.names}
    for name, what in topics.items():
        if node.count_publishers(name) > ours:
            raise RunError(
                f"{what} (on {name}) is already on ROS domain {node.context.get_domain_id()}. "
                "End it, or give this run another ROS_DOMAIN_ID."
            )


class Preflight(RunNode):
    """Looks at the ROS domain once, before the run's other nodes start. Aboard, it looks for that robot's guard."""

    def __init__(self, settings: Settings, robot: str | None = None) -> None:
        super().__init__("preflight", settings, robot)
        self._robot = robot
        self.create_timer(DISCOVERY, self._look)

    def _look(self) -> None:
        refuse_strangers(self, self._robot)
        self.finished = True


if __name__ == "__main__":
    run_node(Preflight)
