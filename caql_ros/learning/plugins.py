"""Finds users' own code by name. A data file may come from anyone, so its word alone imports nothing."""

from __future__ import annotations

import os
from importlib import metadata
from pkgutil import resolve_name
from typing import Any

from caql_ros.errors import InputError

ENTRY_POINTS = {"learner": "caql_ros.learners", "abap.similarity": "caql_ros.similarities"}
VARIABLE = "CAQL_ALLOW"  # Allowed names, separated by commas. It is how a run's nodes are told.

_allowed: set[str] = set()


def allow_code(*names: str) -> None:
    """Let files name these `module:name`s from now on. Each argument may list several, separated by commas."""
    _allowed.update(name.strip() for listed in names for name in listed.split(","))


def allowed() -> list[str]:
    """The names that the user has given, by a call, on the command line or in the environment."""
    return sorted({*_allowed, *map(str.strip, os.environ.get(VARIABLE, "").split(","))} - {""})


def installed(what: str) -> dict[str, str]:
    """The `module:name` of each entry point that installed packages offer as a "learner" or "abap.similarity"."""
    return {point.name: point.value for point in metadata.entry_points(group=ENTRY_POINTS[what])}


def require_allowed(name: str, what: str) -> str:
    """The `module:name` that `name` stands for, if it was allowed or is an installed entry point."""
    if name in allowed():
        return name
    offered = installed(what)
    if name not in offered and name not in offered.values():
        raise InputError(
            f"{what} {name!r} is outside code, which a file alone cannot run. "
            "If you trust it, give that name to --allow (allow:= in a launch file, caql_ros.allow_code in Python)."
        )
    return offered.get(name, name)


def find(name: str, what: str) -> Any:
    """Import what `name` stands for, if that is allowed."""
    target = require_allowed(name, what)
    try:
        return resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{what} '{name}' cannot be imported: {error}. Put its module on PYTHONPATH.") from error
