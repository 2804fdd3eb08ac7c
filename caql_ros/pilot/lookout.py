"""What a Pilot takes from its scans: the echoes that its guard stops for, and the things that are not on the map."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.motion.own_pose import OwnPose
from caql_ros.motion.teammates import Teammates
from caql_ros.sensing.obstacles import Obstacles
from caql_ros.sensing.scan import Scan
from caql_ros.world.plane import to_complex
from caql_ros.world.scenario import Scenario

_BLIND = 1.5  # s without a scan that shows anything, after which a robot that has a lidar holds.
_BEARING_ERROR = 0.03  # rad, from the error in the heading. It moves a far echo more than a near one.
_TEAMMATE_MOTION = 0.12  # m that a teammate may be from its shared pose by the time that a scan shows it.
_SAME_THING = 0.04  # m. Of echoes nearer to each other than this, one is enough to say which ways are blocked.


class Lookout:
    """One robot's lidar, as `Pilot.drive` is given it."""

    def __init__(self, scenario: Scenario, index: int) -> None:
        self._floor, self._robot = scenario.floor, scenario.robots[index]
        self._reach = np.where(np.arange(len(scenario.robots)) == index, 0.0, scenario.radii + _TEAMMATE_MOTION)
        self._near = Obstacles(self._robot.model)
        self._sound: float | None = None

    @property
    def echoes(self) -> np.ndarray:
        """(P, 2) round the robot. Each stays until scans show that it has gone."""
        return self._near.points

    def blind(self, now: float) -> bool:
        """Whether the robot has a lidar, and it has gone silent or blank."""
        return self._sound is not None and now - self._sound > _BLIND

    def read(self, now: float, ranges: np.ndarray, own: OwnPose, team: Teammates) -> np.ndarray | None:
        """Take in a scan. Returns the points of the things that are not on the map, or None if it is blank.

        An infinite range says that nothing is there. Zero and NaN say nothing.
        """
        valid = ranges > 0
        if not valid.any():
            self._sound = -math.inf if self._sound is None else self._sound
            return None
        self._sound = now
        pose = (own.point.real, own.point.imag, own.heading)
        angles = own.heading + np.arange(len(ranges)) * (math.tau / len(ranges))
        beams = Scan(np.array(pose[:2]), angles, np.where(valid, ranges, np.nan))
        self._near.forget(beams, ~valid)
        heard = valid & np.isfinite(ranges)
        echoes, slack = Scan(beams.origin, angles[heard], ranges[heard]).echoes, _BEARING_ERROR * ranges[heard]
        unmapped = self._floor.distance(echoes, 0.25) > self._robot.margin + slack
        points = to_complex(echoes[unmapped])
        of_teammate = (np.abs(points[:, None] - team.points) < self._reach + slack[unmapped, None]).any(1)
        unmapped[unmapped] = ~of_teammate
        self._near.add(echoes, unmapped, pose)
        things = points[~of_teammate]
        return things[np.unique(np.round(things / _SAME_THING), return_index=True)[1]]
