"""Finds the programs of other ROS packages."""

from __future__ import annotations

import os
import shutil
from pathlib import Path


def program_of(package: str, name: str) -> str | None:
    """The file that `ros2 run PACKAGE NAME` would run, if a sourced workspace has it."""
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return shutil.which(name, path=os.pathsep.join(str(Path(prefix, "lib", package)) for prefix in prefixes))
