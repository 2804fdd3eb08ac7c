"""Refuses a run that would share its topics with another run, or a simulation that could move a real base."""

from __future__ import annotations

from caql_ros.errors import RunError
from caql_ros.ros import protocol
from caql_ros.ros.drive import subscribed_kinds
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.settings import Settings

DISCOVERY = 0.6  # Seconds for the domain's other nodes to introduce themselves.


def taken(node: RunNode, by: str) -> RunError:
    """The refusal of a ROS domain that something else is using."""
    domain = node.context.get_domain_id()
    return RunError(f"{by} is already on ROS domain {domain}. End it, or give this run another ROS_DOMAIN_ID.")


class Preflight(RunNode):
    """Looks at the ROS domain once, before the run's other nodes start. Aboard, it looks for that robot's guard."""

    def __init__(self, settings: Settings, robot: str | None = None) -> None:
        super().__init__("preflight", settings, robot)
        self._ours = {protocol.topic(robot, protocol.STATUS): "a guard"} if robot else {protocol.STEP: "a hub"}
        self._bases = self.scenario.names if settings.simulated else ()
        self.create_timer(DISCOVERY, self._look)

    def _look(self) -> None:
        found = [f"{what} (on {name})" for name, what in self._ours.items() if self.count_publishers(name)]
        for robot in self._bases:
            odom, commands = protocol.topic(robot, protocol.ODOM), protocol.topic(robot, protocol.CMD_VEL)
            if self.count_publishers(odom) or subscribed_kinds(self, commands):
                found.append(f"a base (on {odom} or {commands})")
        if found:
            raise taken(self, found[0])
        self.finished = True


if __name__ == "__main__":
    run_node(Preflight)
