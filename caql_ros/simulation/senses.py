"""A simulated robot's senses: the code that runs aboard a real one, fed from the world."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.motion.unicycle import TICK, Command, Pose
from caql_ros.sensing.sensing import Sensing
from caql_ros.sensing.tracker import WARM_UP
from caql_ros.sensing.wiring import simulated_wiring
from caql_ros.world.scenario import Scenario


class Localizer:
    """Turns one robot's drifting odometry, and each new scan, into the pose that it shares."""

    def __init__(self, scenario: Scenario, index: int) -> None:
        robot = scenario.robots[index]
        self._sensing = Sensing(scenario, index, simulated_wiring(robot, scenario.rehearsal))
        self.hold = ""
        """Why there was last no pose."""
        for tick in range(-WARM_UP, 0):  # It has stood on its mark for a moment.
            self._sensing.source.read(tick * TICK, (*robot.start, robot.heading))

    def locate(
        self, now: float, odometry: Pose, scan: np.ndarray | None, command: Command, team: np.ndarray
    ) -> Pose | None:
        """The pose on the map, or None while the robot must hold.

        The base has just followed `command` for a tick. `team` (N, 3) are the poses last shared.
        """
        sensing = self._sensing
        assert sensing.anchor
        sensing.source.reckoning.command(now - TICK, command)
        sensing.source.read(now, odometry)
        sensing.anchor.follow(now, "simulation", armed=True)
        if scan is not None:
            angles = np.arange(len(scan)) * (math.tau / len(scan))
            sensing.read_scan(now, angles, np.where(np.isfinite(scan), scan, np.nan))
        pose, self.hold = sensing.locate(now, True, team[:, :2])
        return None if self.hold else pose
