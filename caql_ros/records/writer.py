"""Writes a record as the run goes, so that memory stays flat and a killed run keeps what it had."""

from __future__ import annotations

import filecmp
import json
import os
import platform
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timezone
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from caql_ros import __version__
from caql_ros.errors import InputError, RunError
from caql_ros.files import atomic_write
from caql_ros.records import layout
from caql_ros.world.scenario import Scenario

_LIBRARIES = ("numpy", "scipy", "rclpy")


def check_free(folder: Path) -> None:
    """Make the folder of a new record. Raises `InputError` where that would overwrite anything."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = any(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: cannot hold a record: {error.strerror}. Give another folder.") from error
    if taken:
        raise InputError(f"{folder}: is not empty, and a record never overwrites. Give a new folder.")


class RecordWriter:
    """Call `close` with the summary at the end."""

    def __init__(self, folder: Path, scenario: Scenario, options: Mapping[str, Any]) -> None:
        check_free(folder)
        self._folder, self._robots = folder, len(scenario.robots)
        libraries = {name: next((d.version for d in metadata.distributions(name=name)), None) for name in _LIBRARIES}
        self._run = {
            "format": 1,
            "started": datetime.now(timezone.utc).isoformat(timespec="seconds"),
            "options": options,
            "versions": {
                "caql_ros": __version__,
                "python": platform.python_version(),
                "ros": os.environ.get("ROS_DISTRO"),
                **libraries,
            },
            "summary": None,
            "scenario_hash": scenario.digest,
            "scenario": scenario.to_dict(),
        }
        with self._writing():
            self._steps = (folder / layout.STEPS).open("x", encoding="utf-8")
            self._poses = (folder / layout.POSES).open("x", encoding="utf-8")
            print(*layout.pose_columns(scenario.names), sep=",", file=self._poses, flush=True)
            self._write_run()

    def add_step(self, step: Mapping[str, Any]) -> None:
        """Append a finished step."""
        with self._writing():
            print(json.dumps(step), file=self._steps, flush=True)

    def add_poses(self, times: np.ndarray, poses: np.ndarray) -> None:
        """Append poses (T, N, 3) at times (T,)."""
        with self._writing():
            np.savetxt(self._poses, np.c_[times, poses.reshape(len(poses), 3 * poses.shape[1])], "%.4f", ",")
            self._poses.flush()

    def close(self, summary: Mapping[str, Any], policies: Mapping[str, Path]) -> None:
        """Finish the record, with a copy of the policy that each robot, by name, started from."""
        files = {layout.OWN_POLICY.format(name): path for name, path in policies.items()}
        paths = list(policies.values())
        if len(paths) == self._robots and all(filecmp.cmp(paths[0], path, shallow=False) for path in paths):
            files = {layout.POLICY: paths[0]}
        with self._writing():
            self._steps.close()
            self._poses.close()
            self._run["summary"] = summary
            self._write_run()
            for name, path in files.items():
                with atomic_write(self._folder / name) as copy:
                    copy.write(path.read_bytes())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise RunError(
                f"the record {self._folder} cannot be written: {error.strerror}. It keeps what was written so far."
            ) from error

    def _write_run(self) -> None:
        with atomic_write(self._folder / layout.RUN) as stream:
            stream.write(json.dumps(self._run, indent=1, default=str).encode())
