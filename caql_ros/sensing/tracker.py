"""Noisy, late readings of a pose become one that is smooth and current."""

from __future__ import annotations

import math

from caql_ros.motion.unicycle import Pose, relative, wrap
from caql_ros.sensing.agreement import Agreement
from caql_ros.sensing.frames import ORIGIN, compose
from caql_ros.sensing.reckoning import Reckoning

WARM_UP = 8  # Readings, before the noise is known.
JUMP = (0.2, 1.2)  # Metres and radians between a reading and its prediction.


class Tracker:
    """A complementary filter in the readings' own frame: the commands predict, and the readings correct.

    It smooths in proportion to the noise that it finds, so clean odometry passes nearly unchanged.
    """

    def __init__(self, reckoning: Reckoning) -> None:
        self.reckoning = reckoning
        self.heard = -math.inf
        self.noise = 0.0  # Metres on each axis.
        self.seen: Pose = ORIGIN  # The estimate for the moment that the last reading shows.
        self._reckoned: Pose = ORIGIN  # The reckoning for that moment.
        self._reading: Pose = ORIGIN
        self._residual = 0j
        self._count = 0
        self._agreement = Agreement()

    @property
    def ready(self) -> bool:
        """Whether there have been readings enough to give a pose."""
        return self._count >= WARM_UP

    def pose(self, now: float) -> Pose:
        """Where the robot is once the commands sent until `now` have acted."""
        return self._carried_to(self.reckoning.at(now))

    def expected(self, now: float) -> Pose:
        """What a reading that arrives `now` should say."""
        return self._carried_to(self.reckoning.at(now - self.reckoning.delay))

    def is_jump(self, now: float, reading: Pose) -> bool:
        """Whether no motion of the wheels explains this reading."""
        x, y, turn = relative(reading, self.expected(now))
        return self.ready and (math.hypot(x, y) > JUMP[0] + 3 * self.noise or abs(turn) > JUMP[1])

    def restart(self, now: float, reading: Pose) -> None:
        """Go on from this reading as if there had been no other."""
        self.seen, self._reckoned, self._residual = reading, self.reckoning.at(now - self.reckoning.delay), 0j
        self.forgive()

    def read(self, now: float, reading: Pose) -> None:
        """Take in a finite reading."""
        if not self._count:
            self.restart(now, reading)
        self.reckoning.fit_delay(now, reading[2])
        reckoned = self.reckoning.at(now - self.reckoning.delay)
        x, y, heading = self._carried_to(reckoned)
        miss, miss_turn = complex(reading[0] - x, reading[1] - y), wrap(reading[2] - heading)
        elapsed = min(now - self.heard, 1.0)
        self._count += 1
        self._gauge_noise(miss, elapsed)
        gain = max(1 / self._count, 1 - math.exp(-elapsed / min(0.04 + 13 * self.noise, 0.4)))
        turn_gain = min(1.0, 2 * gain)
        self.seen = x + gain * miss.real, y + gain * miss.imag, wrap(heading + turn_gain * miss_turn)
        told = relative(reckoned, self._reckoned)
        self._agreement.add(elapsed, told, gain * miss, turn_gain * miss_turn, reading == self._reading)
        self.heard, self._reckoned, self._reading, self._residual = now, reckoned, reading, (1 - gain) * miss
        if not self.ready:
            self.forgive()

    @property
    def contradicted(self) -> bool:
        """Whether the recent motion is not what was commanded."""
        return self._agreement.broken(self.noise)

    def forgive(self) -> None:
        """Forget how the motion has differed from the commands so far."""
        self._agreement = Agreement()

    def _carried_to(self, reckoned: Pose) -> Pose:
        return compose(self.seen, relative(reckoned, self._reckoned))

    def _gauge_noise(self, miss: complex, elapsed: float) -> None:
        share = max(1 / self._count, min(elapsed, 0.05) / 2)
        scatter = min(abs(miss - self._residual) / 2, 3 * self.noise + 0.005 if self.ready else math.inf)
        self.noise = math.sqrt((1 - share) * self.noise**2 + share * scatter**2)
