"""Poses as rigid motions of the plane."""

import math

from caql_ros.motion.unicycle import Pose, relative, wrap

ORIGIN: Pose = (0.0, 0.0, 0.0)
STANDING = (0.01, 0.05)  # Metres and radians within which a robot has not moved.


def compose(frame: Pose, pose: Pose) -> Pose:
    """`pose`, which is given in `frame`, in the frame that `frame` is given in. It undoes `relative`."""
    cos, sin = math.cos(frame[2]), math.sin(frame[2])
    return frame[0] + cos * pose[0] - sin * pose[1], frame[1] + sin * pose[0] + cos * pose[1], wrap(frame[2] + pose[2])


def frame_that_puts(pose: Pose, at: Pose) -> Pose:
    """The frame for which `compose(frame, pose)` is `at`."""
    return compose(at, relative(ORIGIN, pose))


def differ(pose: Pose, other: Pose, by: tuple[float, float] = STANDING) -> bool:
    """Whether two poses are more than these metres or radians apart."""
    return math.dist(pose[:2], other[:2]) > by[0] or abs(wrap(pose[2] - other[2])) > by[1]


def describe(pose: Pose) -> str:
    """A pose, for a person."""
    return f"({pose[0]:.2f}, {pose[1]:.2f}) facing {round(math.degrees(pose[2]))}°"
