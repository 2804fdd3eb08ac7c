"""What every node shares: its settings, and a life that ends with time to stop the robot."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from caql_ros.ros.settings import Settings


class RunNode(Node):
    """A node of a run. Set `finished` to end the process, or raise `RunError` to fail the run."""

    def __init__(self, name: str, settings: Settings, robot: str | None = None) -> None:
        super().__init__(name, namespace=robot or "team", start_parameter_services=False)
        self.settings = settings
        self.scenario = settings.scenario
        self.finished = False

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
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        while not (signals or node.finished):
            executor.spin_once(timeout_sec=0.1)


@contextmanager
def visitor(name: str) -> Iterator[Node]:
    """A short-lived node for a command that looks at a run from outside."""
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = Node(f"{name}_{os.getpid()}", start_parameter_services=False, enable_rosout=False)
    try:
        yield node
    finally:
        node.destroy_node()
        rclpy.try_shutdown()
