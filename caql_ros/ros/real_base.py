"""A real base, as its guard sees it."""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np
from std_srvs.srv import SetBool

from caql_ros.motion.unicycle import Command
from caql_ros.ros import protocol
from caql_ros.ros.clocks import Clock
from caql_ros.ros.diagnostics import Diagnostics
from caql_ros.ros.drive import Drive
from caql_ros.ros.health import ERROR, Finding, examine
from caql_ros.ros.node import RobotNode
from caql_ros.ros.sensors import Sensors
from caql_ros.safety.pulse import Pulse
from caql_ros.sensing.senses import Senses


class RealBase:
    """The drive and the sensors of a node's robot. Has the methods of `ros.guard.Base`."""

    def __init__(self, node: RobotNode, clock: Clock) -> None:
        robot, index, self._clock = node.robot, node.index, clock
        self.drive = Drive(node, robot, watchful=True)
        memory = Path(os.environ.get("ROS_HOME") or Path.home() / ".ros") / "caql" / f"{robot.name}.anchor"
        self._sensors = Sensors(node, node.scenario, index, node.settings.localization, memory)
        self._sensing = self._sensors.sensing
        node.create_service(SetBool, node.topic(protocol.ON_MARK), self._hear_operator)
        self._pulse, self._backed = Pulse(f"{node.context.get_domain_id()}/{robot.name}"), False
        self._health: dict[str, Finding] = {}
        self._diagnostics = Diagnostics(node)
        self._examine()
        node.create_timer(0.5, self._examine)

    def sense(self, now: float, others: np.ndarray, run: str, armed: bool, begun: bool) -> Senses:
        """This tick's senses, with a hold while the base cannot be relied on to stop."""
        if self._sensing.anchor:
            self._sensing.anchor.follow(now, run, armed, begun)
        senses = self._sensing.sense(now, armed, others)
        commands = self._health["cmd_vel"]
        if foreign := self.drive.foreign.trouble(now):
            senses.hold = senses.unrest = foreign
        elif commands.level == ERROR or not self.drive.connected:
            senses.hold = commands.text if commands.level == ERROR else f"no base listens on {self.drive.topic}"
        elif not (senses.hold or self._backed):
            senses.hold = "its standby is starting or silent"
        return senses

    def send(self, command: Command) -> None:
        """Command the base. Every command must pass here, since the pose is carried forward by them."""
        self.drive.send(command)
        self._backed = self.drive.connected and self._pulse.beat()
        self._sensing.source.reckoning.command(self._clock.now(), command)

    def _hear_operator(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        response.message = self._sensing.anchor.tell(request.data) if self._sensing.anchor else ""
        response.success = not response.message
        return response

    def _examine(self) -> None:
        scan = self._sensors.wiring.scan
        self._sensing.scan_expected |= bool(scan and self._sensors.node.count_publishers(scan))
        self._health = examine(self._sensors, self.drive.foreign, self._clock.now())
        self._diagnostics.show_findings(self._sensors.robot.name, self._health)
