"""A guard's sign of life to its standby. A local socket carries it, since DDS can take 3 s to join a restarted node."""

from __future__ import annotations

import socket
from contextlib import suppress
from pathlib import Path


class Pulse:
    """One end of it. The two share the private `folder` of their `caql robot`, and neither ever blocks."""

    def __init__(self, folder: Path) -> None:
        self._address = f"\0{folder.name}"  # An abstract name, which ends with the process that holds it.
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)

    def beat(self) -> bool:
        """Give the sign, and say whether a standby listens."""
        with suppress(OSError):
            return bool(self._socket.sendto(b".", self._address))
        return False

    def felt(self) -> bool:
        """Whether there has been a sign since the last call. The first call begins to listen."""
        if not self._socket.getsockname():
            self._socket.bind(self._address)
        beats = 0
        with suppress(BlockingIOError):
            while self._socket.recv(1):
                beats += 1
        return beats > 0
