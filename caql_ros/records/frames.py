"""Lines up the robots' separate pose streams, however unevenly they are delivered."""

from __future__ import annotations

from collections import deque

from caql_ros.motion.unicycle import TICK, Pose

BACKLOG = 2000  # Poses kept for each robot, so that memory is bounded while one stream is silent.


class Frames:
    """Gives each moment's poses once every robot's has arrived. A moment that one stream lacks is dropped."""

    def __init__(self, robots: int) -> None:
        self._streams: list[deque[tuple[float, Pose]]] = [deque(maxlen=BACKLOG) for _ in range(robots)]

    def add(self, robot: int, time: float, pose: Pose) -> tuple[float, list[Pose]] | None:
        """Take one pose. Returns the time and the poses of the moment that it completes, if any."""
        self._streams[robot].append((time, pose))
        while all(self._streams):
            newest = max(stream[0][0] for stream in self._streams)
            behind = [stream for stream in self._streams if newest - stream[0][0] > 0.99 * TICK]
            if not behind:
                return newest, [stream.popleft()[1] for stream in self._streams]
            for stream in behind:
                stream.popleft()
        return None
