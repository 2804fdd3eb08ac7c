"""How far a simulator may run ahead, so that a slow machine slows a run and never breaks it."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from geometry_msgs.msg import PoseArray, TwistStamped

from caql_ros.motion.unicycle import TICK
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode

HUB_SLACK = 2 * TICK  # The shared poses may trail by this much more than a robot's own.


class Pacer:
    """Follows the simulated time that every guard, every agent and the hub have answered.

    A guard commands its base on each `odom`, and then tells its agent, which answers with that time.
    `on_progress` is called after each answer.
    """

    def __init__(self, node: RunNode, on_progress: Callable[[], None]) -> None:
        self._on_progress = on_progress
        raw = [protocol.topic(name, protocol.RAW) for name in node.scenario.names]
        self._answered = dict.fromkeys([*raw, protocol.POSES], -math.inf)
        for name in raw:
            node.create_subscription(TwistStamped, name, partial(self._hear, name, 0.0), protocol.LATEST)
        node.create_subscription(
            PoseArray, protocol.POSES, partial(self._hear, protocol.POSES, HUB_SLACK), protocol.LATEST
        )

    @property
    def answered(self) -> float:
        """The latest time that all have answered; minus infinity until all are up."""
        return min(self._answered.values())

    def _hear(self, name: str, slack: float, message: TwistStamped | PoseArray) -> None:
        self._answered[name] = protocol.seconds(message.header.stamp) + slack
        self._on_progress()
