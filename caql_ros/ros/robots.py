"""Several simulated robots' guards and agents in one process, which spares a large team most of its memory."""

from __future__ import annotations

import sys
from functools import partial

from rclpy.utilities import remove_ros_args

from caql_ros.ros.agent import AgentNode
from caql_ros.ros.guard import GuardNode
from caql_ros.ros.node import run_nodes


def main() -> None:
    """The arguments are the robots' names."""
    names = remove_ros_args(sys.argv)[1:]
    run_nodes(*(partial(kind, namespace=name) for name in names for kind in (GuardNode, AgentNode)))
