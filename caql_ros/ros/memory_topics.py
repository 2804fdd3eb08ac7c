"""How what an agent loaded and learned reaches the monitor, for the record and for RViz. No robot reads it."""

from __future__ import annotations

import io
from array import array
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from geometry_msgs.msg import Point32, Polygon
from rclpy.duration import Duration
from std_msgs.msg import UInt8MultiArray

from caql_ros.records.recorder import Recorder
from caql_ros.ros import protocol
from caql_ros.ros.node import RobotNode, RunNode

SHOW_EVERY = 2.0  # s between two lists of learned obstacles.
BLOCKED = 1.0  # s of expected wait on a move, above which it is shown as an obstacle.


class MemorySender:
    """The agent's end. It costs nothing while no monitor listens."""

    def __init__(self, node: RobotNode, memory: Callable[[], dict[str, np.ndarray]]) -> None:
        self._memory = memory
        self._policies = node.create_publisher(UInt8MultiArray, node.topic(protocol.POLICY), protocol.LATCHED)
        self._memories = node.create_publisher(UInt8MultiArray, node.topic(protocol.MEMORY), protocol.RELIABLE)
        self._obstacles = node.create_publisher(Polygon, node.topic(protocol.BLOCKED), protocol.RELIABLE)
        node.create_timer(SHOW_EVERY, self._show)

    def send_policy(self, file: Path) -> None:
        """Offer the file that the agent has loaded, to this run's monitor and to later ones."""
        self._policies.publish(UInt8MultiArray(data=array("B", file.read_bytes())))

    def send_memory(self) -> None:
        """Send all that the Pilot has learned."""
        if self._memories.get_subscription_count():
            np.savez(packed := io.BytesIO(), **self._memory())  # type: ignore[arg-type]
            self._memories.publish(UInt8MultiArray(data=array("B", packed.getvalue())))

    def flush(self) -> None:
        """Wait, briefly, until the monitor has it."""
        self._memories.wait_for_all_acked(Duration(seconds=1))

    def _show(self) -> None:
        if self._obstacles.get_subscription_count():
            learned = self._memory()
            middles = (learned["starts"] + learned["ends"])[learned["blocked"] > BLOCKED] / 2
            self._obstacles.publish(Polygon(points=[Point32(x=x, y=y) for x, y in middles.tolist()]))


class MemoryReceiver:
    """The monitor's end."""

    def __init__(self, node: RunNode, recorder: Recorder) -> None:
        self._node, self._recorder = node, recorder
        self._policies: dict[str, Path] = {}
        self._obstacles: dict[str, list[tuple[float, float]]] | None = None
        self.awaited: set[str] = set()
        """The robots whose memory is wanted before the record is closed. Each is taken out as its memory comes."""
        for name in node.scenario.names if node.settings.record else ():
            for topic, hear, qos in (
                (protocol.POLICY, self._hear_policy, protocol.LATCHED),
                (protocol.MEMORY, self._hear_memory, protocol.RELIABLE),
            ):
                node.create_subscription(UInt8MultiArray, protocol.topic(name, topic), partial(hear, name), qos)

    def obstacles(self) -> list[tuple[float, float]]:
        """Where the robots have learned of one. They are asked only from the first call on."""
        if self._obstacles is None:
            self._obstacles = {}
            for name in self._node.scenario.names:
                hear = partial(self._hear_obstacles, self._obstacles, name)
                self._node.create_subscription(Polygon, protocol.topic(name, protocol.BLOCKED), hear, protocol.LATEST)
        return [point for points in self._obstacles.values() for point in points]

    def keep_policies(self) -> None:
        """Put into the record the files that the robots have said they loaded."""
        self._recorder.keep_policies(self._policies)

    def _hear_policy(self, name: str, file: UInt8MultiArray) -> None:
        if name not in self._policies:  # An agent that starts again loads its own checkpoint.
            self._policies[name] = self._node.settings.folder / f"{name}.loaded"
            self._policies[name].write_bytes(file.data)

    def _hear_memory(self, name: str, packed: UInt8MultiArray) -> None:
        with np.load(io.BytesIO(packed.data)) as memory:
            self._recorder.keep_memory(name, dict(memory))
        self.awaited.discard(name)

    @staticmethod
    def _hear_obstacles(known: dict[str, list[tuple[float, float]]], name: str, found: Polygon) -> None:
        known[name] = [(point.x, point.y) for point in found.points]
