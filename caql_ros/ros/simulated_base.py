"""A simulated base that knows its true pose, and takes its battery's state from whoever publishes one."""

from __future__ import annotations

import numpy as np
from sensor_msgs.msg import BatteryState

from caql_ros.motion.unicycle import Command
from caql_ros.ros import protocol
from caql_ros.ros.clocks import SimulatorClock
from caql_ros.ros.drive import Drive
from caql_ros.ros.node import RobotNode
from caql_ros.sensing.battery import Battery
from caql_ros.sensing.senses import Senses
from caql_ros.sensing.wiring import wiring_of


class SimulatedBase:
    """Has the methods of `ros.guard.Base`."""

    def __init__(self, node: RobotNode, clock: SimulatorClock) -> None:
        self._clock = clock
        self.drive = Drive(node, node.robot)
        self._battery = Battery(wiring_of(node.robot).battery_low, in_percent=False)
        node.create_subscription(BatteryState, node.topic(protocol.BATTERY), self._read_battery, protocol.LATEST)

    def sense(self, now: float, others: np.ndarray, run: str, armed: bool, begun: bool) -> Senses:
        """This tick's true pose."""
        return Senses(self._clock.pose, battery_low=self._battery.low, charge=self._battery.charge)

    def send(self, command: Command) -> None:
        """Command the base."""
        self.drive.send(command)

    def _read_battery(self, state: BatteryState) -> None:
        if self._clock.pose:
            self._battery.read(self._clock.now(), state.percentage, state.voltage)
