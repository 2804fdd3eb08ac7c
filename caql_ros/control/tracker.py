"""Noisy, late readings of a pose become one that is smooth and current, and is checked against the commands."""

from __future__ import annotations

import math

from caql_ros.control.frames import ORIGIN, compose
from caql_ros.control.messages import Pose
from caql_ros.control.reckoning import Reckoning
from caql_ros.control.unicycle import relative, wrap

WARM_UP = 8  # Readings, before the noise is known.
FROZEN = 0.6  # Seconds of commanded motion during which the reading has not changed at all.
JUMP = (0.2, 1.2)  # Metres and radians between a reading and its prediction.
MEMORY = (0.3, 3.0, 1.5)  # Motion is compared with the commands over these metres or radians, or seconds at rest.
SLIP = 0.65  # The share of the commanded motion by which the real one may differ,
SLACK = (0.03, 0.5)  # with these metres and radians on top.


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
        self._frozen = 0.0
        self._off, self._off_turn = 0j, 0.0  # The corrections, and
        self._told, self._told_turn = 0.0, 0.0  # the commanded motion, both fading over MEMORY.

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
        distance = math.hypot(*told[:2])
        moved = distance / MEMORY[0] + abs(told[2]) / MEMORY[1]  # Fading by time alone would excuse a slow crawl.
        kept = math.exp(-moved if moved > 1e-9 else -elapsed / MEMORY[2])
        self._off, self._off_turn = kept * self._off + gain * miss, kept * self._off_turn + turn_gain * miss_turn
        self._told, self._told_turn = kept * self._told + distance, kept * self._told_turn + abs(told[2])
        # A source that has lost its robot may repeat its last reading, and smoothing would hide that for seconds.
        urged = distance > 0.02 * elapsed or abs(told[2]) > 0.1 * elapsed
        self._frozen = self._frozen + elapsed if urged and reading == self._reading else 0.0
        self.heard, self._reckoned, self._reading, self._residual = now, reckoned, reading, (1 - gain) * miss
        if not self.ready:
            self.forgive()

    @property
    def contradicted(self) -> bool:
        """Whether the recent motion is not what was commanded: the robot is stuck, pushed, or tracked wrongly."""
        return (
            self._frozen > FROZEN
            or abs(self._off) > SLACK[0] + self.noise + SLIP * self._told
            or abs(self._off_turn) > SLACK[1] + SLIP * self._told_turn
        )

    def forgive(self) -> None:
        """Forget how the motion has differed from the commands so far."""
        self._off, self._off_turn, self._told, self._told_turn, self._frozen = 0j, 0.0, 0.0, 0.0, 0.0

    def _carried_to(self, reckoned: Pose) -> Pose:
        return compose(self.seen, relative(reckoned, self._reckoned))

    def _gauge_noise(self, miss: complex, elapsed: float) -> None:
        share = max(1 / self._count, min(elapsed, 0.05) / 2)
        scatter = min(abs(miss - self._residual) / 2, 3 * self.noise + 0.005 if self.ready else math.inf)
        variance = (1 - share) * self.noise**2 + share * scatter**2
        self.noise = math.sqrt(variance)
