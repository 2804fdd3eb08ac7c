"""Finds Gazebo's Python transport, whose module names carried a version until Jetty."""

from __future__ import annotations

from importlib.util import find_spec

_RELEASES = (("gz.transport", "gz.msgs"), ("gz.transport14", "gz.msgs11"), ("gz.transport13", "gz.msgs10"))


def bindings() -> tuple[str, str] | None:
    """The names of the transport and message packages, if they are installed."""
    installed = (names for names in _RELEASES if find_spec("gz") and all(map(find_spec, names)))
    return next(installed, None)
