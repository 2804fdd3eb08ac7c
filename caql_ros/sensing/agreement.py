"""Whether a robot's motion is what was commanded."""

import math

from caql_ros.motion.unicycle import Pose

MEMORY = (0.3, 3.0, 1.5)  # Motion is compared with the commands over these metres or radians, or seconds at rest.
SLIP = 0.65  # The share of the commanded motion by which the real one may differ,
SLACK = (0.03, 0.5)  # with these metres and radians on top.
FROZEN = 0.6  # Seconds of commanded motion during which the reading has not changed at all.


class Agreement:
    """Sets the corrections that the readings have lately called for against the motion that was commanded."""

    def __init__(self) -> None:
        self._off, self._off_turn = 0j, 0.0
        self._told, self._told_turn = 0.0, 0.0
        self._frozen = 0.0

    def add(self, seconds: float, told: Pose, off: complex, off_turn: float, repeated: bool) -> None:
        """Take in one reading: the motion commanded since the last, its correction, and whether it is a repeat."""
        distance, turn = math.hypot(*told[:2]), abs(told[2])
        moved = distance / MEMORY[0] + turn / MEMORY[1]  # Fading by time alone would excuse a slow crawl.
        kept = math.exp(-moved if moved > 1e-9 else -seconds / MEMORY[2])
        self._off, self._off_turn = kept * self._off + off, kept * self._off_turn + off_turn
        self._told, self._told_turn = kept * self._told + distance, kept * self._told_turn + turn
        # A source that has lost its robot may repeat its last reading, and smoothing would hide that for seconds.
        urged = distance > 0.02 * seconds or turn > 0.1 * seconds
        self._frozen = self._frozen + seconds if urged and repeated else 0.0

    def broken(self, noise: float) -> bool:
        """Whether the robot is stuck, pushed, or tracked wrongly."""
        return (
            self._frozen > FROZEN
            or abs(self._off) > SLACK[0] + noise + SLIP * self._told
            or abs(self._off_turn) > SLACK[1] + SLIP * self._told_turn
        )
