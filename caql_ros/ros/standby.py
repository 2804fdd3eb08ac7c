"""Stops a real robot whose guard has died. It never sends anything but zero."""

from __future__ import annotations

import time
from typing import Any

from caql_ros.motion.unicycle import STOP, TICK
from caql_ros.ros.drive import Drive
from caql_ros.ros.node import RobotNode, run_nodes
from caql_ros.safety.pulse import Pulse

SILENCE = 0.2  # s from the tick that found the last pulse.


class Standby(RobotNode):
    """Sends zero every tick for as long as the guard is silent."""

    def __init__(self, **options: Any) -> None:
        super().__init__("standby", **options)
        self._drive = Drive(self, self.robot)
        self._heard = time.monotonic()
        self._pulse = Pulse(f"{self.context.get_domain_id()}/{self.robot.name}")
        self.create_timer(TICK, self._watch)

    def close(self) -> None:
        """The guard may have been killed too recently for its silence to show."""
        self._drive.send(STOP)
        self._drive.flush()

    def _watch(self) -> None:
        # The guard drives only once it is listened to, so listening begins when a zero would reach the base.
        if self._drive.connected and self._pulse.felt():
            self._heard = time.monotonic()
        if time.monotonic() - self._heard > SILENCE:
            self._drive.send(STOP)


def main() -> None:
    """`ros2 run caql_ros standby`."""
    run_nodes(Standby)
