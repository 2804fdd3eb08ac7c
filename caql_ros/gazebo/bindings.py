"""Gazebo's Python transport, whose module names carried a version until Jetty."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import Any

_RELEASES = (("gz.transport", "gz.msgs"), ("gz.transport14", "gz.msgs11"), ("gz.transport13", "gz.msgs10"))


def installed() -> list[tuple[str, str]]:
    """The transport and message packages that are installed, the newest first."""
    return [names for names in _RELEASES if find_spec("gz") and all(map(find_spec, names))]


def node() -> Any:
    """A new node of Gazebo's transport."""
    return import_module(installed()[0][0]).Node()


def message(file: str, name: str) -> Any:
    """The class of one of Gazebo's messages."""
    return getattr(import_module(f"{installed()[0][1]}.{file}_pb2"), name)
