"""A lidar's scan, as the evenly spaced ranges from a robot's centre that a Pilot takes."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.motion.unicycle import Pose
from caql_ros.sensing.frames import ORIGIN
from caql_ros.sensing.obstacles import outside
from caql_ros.sensing.scan import Scan
from caql_ros.world.models import RobotModel

BEAMS = 360  # One a degree, as a TurtleBot3's lidar has.
REACH = 3.5  # m. Beyond this a Pilot takes nothing to be there.
DROPOUT = 3  # Beams to either side. A lidar drops single echoes, so only a wider silence shows that nothing is there.


def from_centre(angles: np.ndarray, ranges: np.ndarray, mount: Pose, model: RobotModel) -> np.ndarray:
    """(BEAMS,) anticlockwise from straight ahead: infinite where nothing is, and NaN where the scan does not say.

    `ranges` are NaN without an echo, and `angles` are evenly spaced in the frame of a lidar at `mount`.
    """
    heard = ~np.isnan(ranges)
    echoes = Scan.taken_from(ORIGIN, mount, angles[heard], ranges[heard]).echoes
    beams = _beam(np.arctan2(echoes[:, 1], echoes[:, 0]))
    foreign = outside(echoes, ORIGIN, model) >= 0
    nearest = np.full(BEAMS, np.inf)
    np.minimum.at(nearest, beams[foreign], np.hypot(*echoes[foreign].T))
    unsure = np.ones(BEAMS, bool)
    unsure[_beam(angles + mount[2])] = False
    unsure[(beams[:, None] + np.arange(-DROPOUT, DROPOUT + 1)) % BEAMS] = True
    return np.where(np.isinf(nearest) & unsure, np.nan, np.where(nearest > REACH, np.inf, nearest))


def nearest_only(ranges: np.ndarray) -> np.ndarray:
    """What still holds of a scan that a turn has smeared: the lidar works, and the nearest thing is this far."""
    kept, beam = np.full(len(ranges), np.nan), np.where(np.isnan(ranges), np.inf, ranges).argmin()
    kept[beam] = ranges[beam] if np.isfinite(ranges[beam]) else np.inf
    return kept


def _beam(angles: np.ndarray) -> np.ndarray:
    return np.round(angles * BEAMS / math.tau).astype(int) % BEAMS
