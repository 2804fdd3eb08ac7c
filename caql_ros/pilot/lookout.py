"""What a Pilot takes from its scans: the echoes that its guard stops for, and the things that are not on the map."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.motion.own_pose import OwnPose
from caql_ros.motion.teammates import Teammates
from caql_ros.sensing.lidar import blind_spot
from caql_ros.sensing.obstacles import Obstacles
from caql_ros.sensing.scan import Scan, echo_due, unmapped
from caql_ros.sensing.wiring import wiring_of
from caql_ros.world.plane import to_complex
from caql_ros.world.scenario import Scenario

_BLIND = 1.5  # s without a scan that shows anything, after which a robot that has a lidar holds.
_STRAY = 0.15  # m from a wall that its own echo can be: five times the noise of a poor lidar.
_SAME_THING = 0.04  # m. Of echoes nearer to each other than this, one is enough to say which ways are blocked.


class Lookout:
    """One robot's lidar, as `Pilot.drive` is given it."""

    def __init__(self, scenario: Scenario, index: int) -> None:
        self._floor, self._robot = scenario.floor, scenario.robots[index]
        self._keep_out, self._sees_walls = scenario.keep_out, wiring_of(self._robot).scan_sees_walls
        self._teammates = np.arange(len(scenario.robots)) != index
        self._radii = scenario.radii[self._teammates]
        self._near = Obstacles(self._robot.model)
        self._sound: float | None = None
        self.things = np.empty(0, complex)
        """The points of those of `echoes` that are from no wall or teammate."""

    @property
    def echoes(self) -> np.ndarray:
        """(P, 2) round the robot. Each stays until scans show that it has gone."""
        return self._near.points

    def blind(self, now: float) -> bool:
        """Whether the robot has a lidar, and it has gone silent or blank."""
        return self._sound is not None and now - self._sound > _BLIND

    def read(self, now: float, ranges: np.ndarray, own: OwnPose, team: Teammates) -> np.ndarray | None:
        """Take in a scan. Returns the points of the things that are not on the map, or None if it is blank.

        An infinite range says that nothing is there. Zero and NaN say nothing. So a scan is blank if it says
        nothing at all, or says that nothing is where the floor plan has walls.
        """
        pose = (own.point.real, own.point.imag, own.heading)
        angles = own.heading + np.arange(len(ranges)) * (math.tau / len(ranges))
        beams = Scan(np.array(pose[:2]), angles, np.where(ranges > 0, ranges, np.nan))
        silent = np.isnan(beams.ranges)

        def due(angles: np.ndarray) -> np.ndarray:
            return echo_due(self._floor, self._keep_out, beams.origin, angles) & ~silent[beams.beams_towards(angles)]

        if silent.all() or (self._sees_walls and blind_spot(beams, own.heading, due)):
            self._sound = -math.inf if self._sound is None else self._sound
            return None
        self._sound = now
        self._near.forget(beams, lambda angles: np.ones(len(angles), bool))
        heard = beams.only(beams.heard)
        strange = unmapped(heard, self._floor, self._robot.margin, team.points[self._teammates], self._radii)
        self._near.add(heard.echoes, strange, pose)
        self.things = to_complex(self._near.points[self._near.unmapped])
        # One echo alone beside a wall is that wall's, with more than the usual noise.
        beam = np.zeros(len(ranges), bool)
        beam[beams.heard] = strange
        echoes, in_company = beams.echoes[beam], (np.roll(beam, 1) | np.roll(beam, -1))[beam]
        things = to_complex(echoes[in_company | (self._floor.distance(echoes, _STRAY) >= _STRAY)])
        return things[np.unique(np.round(things / _SAME_THING), return_index=True)[1]]
