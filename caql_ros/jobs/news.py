"""Events that wait for the next tick, which gives them their time."""

from __future__ import annotations

from typing import Any

from caql_ros.records.events import Event


class News:
    """Requests come in between ticks, and only a tick knows the caller's clock."""

    def __init__(self) -> None:
        self._waiting: list[tuple[type[Event], tuple[Any, ...]]] = []

    def tell(self, kind: type[Event], *details: Any) -> None:
        """Add an event, given by all its fields but the time."""
        self._waiting.append((kind, details))

    def take(self, now: float) -> list[Event]:
        """The events since the last call."""
        waiting, self._waiting = self._waiting, []
        return [kind(now, *details) for kind, details in waiting]
