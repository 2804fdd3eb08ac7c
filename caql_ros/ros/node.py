"""What every node shares: its parameters, and a life that ends with time to stop the robot."""

from __future__ import annotations

import os
import signal
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription
from rclpy.waitable import Waitable

from caql_ros.errors import InputError
from caql_ros.ros import local_simulation, protocol
from caql_ros.ros.settings import DECLARED, Settings, failing_the_run

HUB_SEARCH = 1.5  # s. A hub greets every 0.4 s, so this allows for two lost greetings.
TEARDOWN = 30  # s for the middleware to let go of a process's nodes. It takes a few at most, on a busy machine.


class _WithoutQosEvents(MutuallyExclusiveCallbackGroup):
    """Keeps a topic's QoS events out of the executor's wait set, which it builds anew for every message.

    They only log a mismatch, which `caql doctor` names too, and they would be over half of the cost of a message.
    """

    def can_execute(self, entity: Any) -> bool:
        return not isinstance(entity, Waitable)


class RunNode(Node):
    """A node of a run. Set `finished` to end the process, or raise `RunError` to fail the run.

    `options` are those of rclpy's `Node`.
    """

    def __init__(self, name: str, namespace: str = "team", **options: Any) -> None:
        self._without_events = _WithoutQosEvents()
        super().__init__(name, namespace=namespace, **options)
        self.finished = False
        given = {name: self.parameter(name, *declaration) for name, declaration in DECLARED.items()}
        if not given["folder"]:
            self._scratch = tempfile.TemporaryDirectory(prefix="caql-")
            given["folder"] = self._scratch.name
        self.settings = Settings.from_parameters(given)
        self.scenario = self.settings.scenario

    def parameter(self, name: str, default: Any, description: str) -> Any:
        """Declare a parameter that is fixed at the start, and give its value."""
        descriptor = ParameterDescriptor(description=description, read_only=True, dynamic_typing=True)
        return self.declare_parameter(name, default, descriptor).value

    def create_publisher(self, *args: Any, **kwargs: Any) -> Publisher:
        """As rclpy's, without waiting on the publisher's QoS events."""
        return super().create_publisher(*args, **{**kwargs, "callback_group": self._without_events})

    def create_subscription(self, *args: Any, **kwargs: Any) -> Subscription:
        """As rclpy's, without waiting on the subscription's QoS events."""
        return super().create_subscription(*args, **{**kwargs, "callback_group": self._without_events})

    def close(self) -> None:
        """The node's last act, however it ends. It can still publish."""


class RobotNode(RunNode):
    """A node of one robot: the one that its namespace names, unless the parameter `robot` names another."""

    def __init__(self, name: str, namespace: str = "", **options: Any) -> None:
        super().__init__(name, namespace, **options)
        own = self.get_namespace().rpartition("/")[2]
        if not (robot := self.parameter("robot", own, "The robot's name in the scenario")):
            raise InputError(f"the {name} needs a robot. Give the parameter robot, or that robot's namespace.")
        self.index = self.scenario.index(str(robot))
        self.robot = self.scenario.robots[self.index]

    def topic(self, name: str) -> str:
        """The full name of one of this robot's topics or services."""
        return protocol.topic(self.robot.name, name)


def run_nodes(*makers: Callable[[], RunNode]) -> None:
    """The `main` of a process: make these nodes, and run them until one has finished or a signal comes."""
    signals: list[int] = []
    # rclpy's own handlers would shut the context down before a last zero could be sent.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    with failing_the_run(), ExitStack() as teardown, ExitStack() as last_acts:
        # The middleware can spin for ever as a node is destroyed, and no Python handler runs meanwhile. An alarm with
        # no handler ends the process all the same. It is set once every node has stopped its robot and saved its work.
        last_acts.callback(signal.alarm, TEARDOWN)
        teardown.callback(signal.alarm, 0)
        teardown.callback(rclpy.try_shutdown)
        executor, nodes = SingleThreadedExecutor(), []
        teardown.callback(executor.shutdown)
        for make in makers:
            nodes.append(node := make())
            teardown.callback(node.destroy_node)
            last_acts.callback(node.close)
            executor.add_node(node)
        # Wakes an idle loop for a signal, more cheaply than a timeout on each spin.
        nodes[0].create_timer(0.5, lambda: None)
        while not (signals or any(node.finished for node in nodes)):
            executor.spin_once()


@contextmanager
def visitor(name: str) -> Iterator[Node]:
    """A short-lived node for a command that looks at a run from outside.

    It joins a simulation that is hidden on this machine only if no hub is heard otherwise: real robots come first.
    """
    with ExitStack() as cleanup:
        hidden = local_simulation.may_be_hidden()
        if hidden:  # The simulation may have taken all of Cyclone's default indices.
            uri = ",".join(filter(None, [os.environ.get("CYCLONEDDS_URI"), local_simulation.CYCLONE]))
            os.environ["CYCLONEDDS_URI"] = uri
        node = _join(name, cleanup)
        if hidden and not _hears_hub(node):
            cleanup.close()
            os.environ.update(local_simulation.local_discovery())
            node = _join(name, cleanup)
        yield node


def _join(name: str, cleanup: ExitStack) -> Node:
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    cleanup.callback(rclpy.try_shutdown)
    node = Node(f"{name}_{os.getpid()}", start_parameter_services=False, enable_rosout=False)
    cleanup.callback(node.destroy_node)
    return node


def _hears_hub(node: Node) -> bool:
    deadline = time.monotonic() + HUB_SEARCH
    while not node.count_publishers(protocol.RUN) and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(node.count_publishers(protocol.RUN))
