"""Writes a record as the run goes, so that memory stays flat and a killed run keeps what it had."""

from __future__ import annotations

import filecmp
import io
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
from caql_ros.records import events, layout
from caql_ros.world.scenario import Scenario

SMALL_TEAM = 16  # Robots. Every pose of a team up to this size is kept.
LARGE_TEAM_PERIOD = 0.25  # s between the poses that are kept of a larger one: 100 robots then write 30 MB an hour.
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
        self._row = ",".join(["%.3f"] * (1 + 3 * self._robots)) + "\n"
        self._last_period = -1.0
        libraries = {name: next((d.version for d in metadata.distributions(name=name)), None) for name in _LIBRARIES}
        self._run = {
            "format": layout.FORMAT,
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
            self._events = (folder / layout.EVENTS).open("x", encoding="utf-8")
            self._poses = (folder / layout.POSES).open("x", encoding="utf-8")
            print(*layout.pose_columns(scenario.names), sep=",", file=self._poses, flush=True)
        self._write_run()

    def add_event(self, event: events.Event) -> None:
        """Append an event."""
        row = {"time": event.time, "event": events.NAMES[type(event)], **vars(event)}
        with self._writing():
            self._events.write(json.dumps(row, default=lambda array: array.tolist()) + "\n")
            self._events.flush()

    def add_poses(self, times: np.ndarray, poses: np.ndarray) -> None:
        """Append poses (T, N, 3) at times (T,)."""
        rows = np.column_stack([times, poses.reshape(len(times), -1)])
        if self._robots > SMALL_TEAM:
            periods = times.round(3) // LARGE_TEAM_PERIOD
            rows, self._last_period = rows[np.diff(periods, prepend=self._last_period) > 0], periods[-1]
        with self._writing():
            self._poses.write(self._row * len(rows) % tuple(rows.ravel().tolist()))
            self._poses.flush()

    def add_policies(self, policies: Mapping[str, Path]) -> None:
        """Copy the policy that each robot, by name, started from. One copy serves where all had the same."""
        files = {layout.OWN_POLICY.format(name): Path(path) for name, path in policies.items()}
        paths = list(files.values())
        if len(paths) == self._robots and all(filecmp.cmp(paths[0], path, shallow=False) for path in paths):
            files = {layout.POLICY: paths[0]}
        for name, path in files.items():
            self._replace(name, path.read_bytes())

    def add_memory(self, name: str, memory: Mapping[str, Any]) -> None:
        """Keep the arrays that a robot has learned."""
        content = io.BytesIO()
        np.savez_compressed(content, **memory)
        self._replace(layout.MEMORY.format(name), content.getvalue())

    def close(self, summary: Mapping[str, Any]) -> None:
        """Finish the record."""
        with self._writing():
            self._events.close()
            self._poses.close()
        self._run["summary"] = summary
        self._write_run()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise RunError(
                f"the record {self._folder} cannot be written: {error.strerror}. It keeps what was written so far."
            ) from error

    def _write_run(self) -> None:
        self._replace(layout.RUN, json.dumps(self._run, indent=1, default=str).encode())

    def _replace(self, name: str, content: bytes) -> None:
        with self._writing(), atomic_write(self._folder / name, check=False) as stream:
            stream.write(content)
