"""Stops a real robot whose guard has died. It never sends anything but zero."""

from __future__ import annotations

import time

from std_msgs.msg import String

from caql_ros.control.messages import STOP, TICK
from caql_ros.ros import protocol
from caql_ros.ros.drive import Drive
from caql_ros.ros.node import RunNode, run_node
from caql_ros.ros.settings import Settings

SILENCE = 0.2  # s from the tick that found the last status.


class Standby(RunNode):
    """Sends zero every tick for as long as the guard is silent."""

    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__("standby", settings, name)
        self._drive = Drive(self, self.scenario.robots[self.scenario.index(name)])
        self._heard = time.monotonic()
        self.subscribe_quietly(String, protocol.STATUS, self._hear, protocol.LATEST)
        self.create_timer(TICK, self._watch)

    def close(self) -> None:
        """The guard may have been killed too recently for its silence to show."""
        self._drive.send(STOP)
        self._drive.flush()

    def _hear(self, _: String) -> None:
        self._heard = time.monotonic()

    def _watch(self) -> None:
        self.read_inbox()
        if time.monotonic() - self._heard > SILENCE:
            self._drive.send(STOP)


if __name__ == "__main__":
    run_node(Standby)
