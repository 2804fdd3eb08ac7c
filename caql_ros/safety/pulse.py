"""A guard's sign of life to its standby. A local socket carries it, since DDS can take 3 s to join a restarted node."""

from __future__ import annotations

import socket
from contextlib import suppress


class Pulse:
    """One end of it. The two share a `name`, and neither ever blocks."""

    def __init__(self, name: str) -> None:
        self._address = f"\0caql_ros/pulse/{name}"  # Abstract, so it ends with the process that holds it.
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)

    def beat(self) -> bool:
        """Give the sign, and say whether a standby listens."""
        with suppress(OSError):
            return bool(self._socket.sendto(b".", self._address))
        return False

    def felt(self) -> bool:
        """Whether there has been a sign since the last call. The first call begins to listen."""
        beats = 0
        with suppress(OSError):  # Nothing more has come, or an earlier standby that is ending still has the name.
            if not self._socket.getsockname():
                self._socket.bind(self._address)
            while self._socket.recv(1):
                beats += 1
        return beats > 0
