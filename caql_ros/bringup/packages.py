"""Finds ROS, and the programs of other ROS packages."""

from __future__ import annotations

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from caql_ros.errors import InputError


def require_ros() -> None:
    """Raise an `InputError` unless rclpy can be imported."""
    if find_spec("rclpy") is None:
        raise InputError(
            "ROS 2 is not available. Source its setup.bash, or run `pip install '.[ros]'` in the checkout."
        )


def program_of(package: str, name: str) -> str | None:
    """The file that `ros2 run PACKAGE NAME` would run, if a sourced workspace has it."""
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return shutil.which(name, path=os.pathsep.join(str(Path(prefix, "lib", package)) for prefix in prefixes))
