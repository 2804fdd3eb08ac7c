"""Noticing robots that move and get nowhere, such as two that give way to each other by turns."""

from __future__ import annotations

import math

from caql_ros.values.group import Group

_NO_PROGRESS = 10.0  # s. A robot that backs out of a lane gets nowhere for longer, but the one it lets by gains.
_GAIN = 1.0  # s nearer to a goal that count as progress: more than the noise of a view.


class Progress:
    """The least seconds to go that each robot of the near group has had, and when."""

    def __init__(self) -> None:
        self._records: dict[int, tuple[float, float]] = {}
        self._costs: object = None

    def forget(self, robots: list[int] | None = None) -> None:
        """Start again for these robots, or for all."""
        self._records = {k: record for k, record in self._records.items() if robots is not None and k not in robots}

    def made(self, now: float, group: Group, costs: object) -> bool:
        """Whether member 0, or one that it is involved with, has lately been nearer to its goal than ever before."""
        before, self._records = self._records, {}
        for member, to_go in zip(group.members, group.solo, strict=True):
            least, when = before.get(member.index, (math.inf, now))
            if costs is not self._costs:  # Seconds by other costs cannot be compared.
                least = to_go
            self._records[member.index] = (to_go, now) if to_go < least - _GAIN else (least, when)
        self._costs, involved = costs, group.involved
        if not involved:
            self._records[group.members[0].index] = group.solo[0], now
        return any(now - self._records[group.members[k].index][1] < _NO_PROGRESS for k in {0} | involved)
