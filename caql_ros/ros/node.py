"""What every node shares: its settings, and a life that ends with time to stop the robot."""

from __future__ import annotations

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import rclpy
from rclpy.callback_groups import CallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription

from caql_ros.ros import local_simulation, protocol
from caql_ros.ros.settings import Settings

HUB_SEARCH = 1.5  # s. A hub greets every 0.4 s, so this allows for two lost greetings.


class _Unwatched(CallbackGroup):
    """Entities that the executor leaves out of its wait set, which it builds anew for every message."""

    def can_execute(self, entity: Any) -> bool:
        return False


class RunNode(Node):
    """A node of a run. Set `finished` to end the process, or raise `RunError` to fail the run."""

    def __init__(self, name: str, settings: Settings, robot: str | None = None) -> None:
        self._unwatched = _Unwatched()
        self._inbox: list[tuple[Subscription, Callable[[Any], None]]] = []
        super().__init__(name, namespace=robot or "team", start_parameter_services=False)
        self.settings = settings
        self.scenario = settings.scenario
        self.finished = False

    def create_publisher(self, *args: Any, **kwargs: Any) -> Publisher:
        """As rclpy's, without waiting on the publisher's QoS events."""
        return super().create_publisher(*args, **{**kwargs, "callback_group": self._unwatched})

    def subscribe_quietly(self, kind: Any, name: str, callback: Callable[[Any], None], qos: QoSProfile) -> None:
        """Subscribe to a topic that matters only at a tick. It wakes nothing: `callback` runs in `read_inbox`."""
        subscription = self.create_subscription(kind, name, callback, qos, callback_group=self._unwatched)
        self._inbox.append((subscription, callback))

    def read_inbox(self) -> None:
        """Deliver the next message of each quiet subscription that has one."""
        for subscription, callback in self._inbox:
            with subscription.handle:
                taken = subscription.handle.take_message(subscription.msg_type, False)
            if taken:
                callback(taken[0])

    def close(self) -> None:
        """The node's last act, however it ends. It can still publish."""


def run_node(kind: type[RunNode]) -> None:
    """The `main` of a node: `python -m MODULE FOLDER [ROBOT]` runs `kind(settings[, robot])` to its end."""
    folder, *robot = sys.argv[1:]
    settings = Settings.load(folder)
    signals: list[int] = []
    # rclpy's own handlers would shut the context down before a last zero could be sent.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    with settings.failing_the_run(), ExitStack() as cleanup:
        cleanup.callback(rclpy.try_shutdown)
        node = kind(settings, *robot)  # type: ignore[arg-type]
        cleanup.callback(node.destroy_node)
        cleanup.callback(node.close)
        # Wakes an idle loop for a signal, more cheaply than a timeout on each spin.
        node.create_timer(0.5, lambda: None)
        executor = SingleThreadedExecutor()
        cleanup.callback(executor.shutdown)
        executor.add_node(node)
        while not (signals or node.finished):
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
    while not node.count_publishers(protocol.STEP) and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(node.count_publishers(protocol.STEP))
