"""A simulated base that must find its way as a real one does: by its odometry and its scan."""

from __future__ import annotations

import numpy as np
from sensor_msgs.msg import LaserScan

from caql_ros.motion.unicycle import Command
from caql_ros.ros import protocol
from caql_ros.ros.clocks import SimulatorClock
from caql_ros.ros.node import RobotNode
from caql_ros.ros.simulated_base import SimulatedBase
from caql_ros.sensing.senses import Senses
from caql_ros.sensing.sensing import Sensing
from caql_ros.sensing.wiring import Wiring


class RehearsedBase(SimulatedBase):
    """Its `clock` ticks on the odometry that `wiring` names, and each tick's pose is that reading."""

    def __init__(self, node: RobotNode, clock: SimulatorClock, wiring: Wiring) -> None:
        super().__init__(node, clock)
        self._sensing = Sensing(node.scenario, node.index, wiring, node.settings.folder / f"{node.robot.name}.anchor")
        self._scan: LaserScan | None = None
        if wiring.scan:
            node.create_subscription(LaserScan, wiring.scan, self._hear_scan, protocol.LATEST)

    def sense(self, now: float, others: np.ndarray, run: str, armed: bool, begun: bool) -> Senses:
        """This tick's senses."""
        sensing, simulated = self._sensing, super().sense(now, others, run, armed, begun)
        assert simulated.pose
        sensing.source.read(now, simulated.pose)
        if sensing.anchor:
            sensing.anchor.follow(now, run, armed, begun)
        # Above real time a scan may come a tick early or several late, so it is placed by its stamp.
        if self._scan and (taken := protocol.seconds(self._scan.header.stamp)) <= now:
            sensing.read_scan(now, *protocol.beams(self._scan), age=now - taken)
            self._scan = None
        senses = sensing.sense(now, armed, others)
        senses.battery_low, senses.charge = simulated.battery_low, simulated.charge
        return senses

    def send(self, command: Command) -> None:
        """Command the base."""
        super().send(command)
        self._sensing.source.reckoning.command(self._clock.now(), command)

    def _hear_scan(self, scan: LaserScan) -> None:
        self._scan = scan
