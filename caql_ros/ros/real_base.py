"""A real base, as its guard sees it."""

from __future__ import annotations

import time

import numpy as np

from caql_ros.control.anchor import Anchor
from caql_ros.control.messages import Command, Senses, Step
from caql_ros.control.pose_sources import Odometry
from caql_ros.control.pulse import Pulse
from caql_ros.ros.drive import Drive
from caql_ros.ros.health import ERROR, Finding, examine
from caql_ros.ros.node import RunNode
from caql_ros.ros.sensors import Sensors


class RealBase:
    """The drive and the sensors of robot `index`."""

    def __init__(self, node: RunNode, index: int) -> None:
        robot = node.scenario.robots[index]
        self.drive = Drive(node, robot)
        self._sensors = Sensors(node, node.scenario, index, node.settings.localization)
        self._sensing = self._sensors.sensing
        source, memory = self._sensing.source, node.settings.folder / f"{robot.name}.anchor"
        self._anchor = Anchor(source, memory) if isinstance(source, Odometry) else None
        self._pulse, self._backed = Pulse(node.settings.folder), False
        self._health: dict[str, Finding] = {}
        self._examine()
        node.create_timer(0.5, self._examine)

    def sense(self, now: float, step: Step | None, others: np.ndarray) -> Senses:
        """This tick's senses. `now` is `time.monotonic()`, and `others` (N, 2) is NaN where a position is unknown."""
        unplaced = self._anchor.follow(step) if self._anchor and step else ""
        senses = self._sensing.sense(now, bool(step and step.armed), others)
        if unplaced:
            senses = Senses(None, unplaced)
        commands = self._health["cmd_vel"]
        if commands.level == ERROR or not self.drive.connected:
            senses.hold = commands.text if commands.level == ERROR else f"no base listens on {self.drive.topic}"
        elif not (senses.hold or self._backed):
            senses.hold = "its standby is starting or silent"
        senses.health = self._health
        return senses

    def send(self, command: Command) -> None:
        """Command the base. Every command must pass here, since the pose is carried forward by them."""
        self.drive.send(command)
        self._backed = self.drive.connected and self._pulse.beat()
        self._sensing.source.reckoning.command(time.monotonic(), command)

    def _examine(self) -> None:
        scan = self._sensors.wiring.scan
        self._sensing.scan_expected |= bool(scan and self._sensors.node.count_publishers(scan))
        self._health = examine(self._sensors, time.monotonic())
