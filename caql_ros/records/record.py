"""A run's record, read back."""

from __future__ import annotations

import csv
import itertools
import json
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from caql_ros.errors import InputError
from caql_ros.records import events as ev
from caql_ros.records import format_1, layout
from caql_ros.records.moves import cut_into_steps
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps

Kind = TypeVar("Kind", bound=ev.Event)


@dataclass(frozen=True, eq=False)
class Record:
    """F moments of N robots, and what happened. Times are seconds of the run's clock since the run began."""

    folder: Path
    scenario: Scenario
    options: dict[str, Any]
    versions: dict[str, str | None]
    summary: dict[str, Any] | None
    """None if the run was killed, or still goes on."""
    events: list[ev.Event]
    """Oldest first."""
    times: np.ndarray
    """(F,)."""
    poses: np.ndarray
    """(F, N, 3): x, y and heading; NaN where unknown."""
    steps: dict[str, np.ndarray] | None = None
    """Only a record of format 1 has steps. `format_1.step_columns` lists the keys."""

    @cached_property
    def seconds(self) -> float:
        """How long the run lasted."""
        return float(max([0.0, *self.times[-1:], *(event.time for event in self.events[-1:])]))

    def of(self, kind: type[Kind]) -> list[Kind]:
        """The events of one kind."""
        return [event for event in self.events if type(event) is kind]

    def moments_at(self, times: np.ndarray) -> np.ndarray:
        """For each of these times, the index of the latest poses."""
        return (np.searchsorted(self.times, times + 1e-6) - 1).clip(0)

    @property
    def policy_file(self) -> Path | None:
        """The policy that the team started from, if all robots loaded the same one on the recording machine."""
        path = self.folder / layout.POLICY
        return path if path.exists() else None

    @property
    def policy_files(self) -> dict[str, Path]:
        """By name, the policy or checkpoint that each robot started from, where the record has it."""
        own = {name: self.folder / layout.OWN_POLICY.format(name) for name in self.scenario.names}
        return {name: file for name, path in own.items() if (file := path if path.exists() else self.policy_file)}

    def memory(self, name: str) -> dict[str, np.ndarray]:
        """What a robot had learned at the end, as `Pilot.restore` takes it. Empty if the record lacks it."""
        self.scenario.index(name)
        path = self.folder / layout.MEMORY.format(name)
        if not path.exists():
            return {}
        with _reading(path), path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
            return dict(archive)

    def require_poses(self) -> None:
        """Raise an `InputError` if there is nothing to show."""
        if not len(self.times):
            raise InputError(f"{self.folder}: holds no poses. The run ended before it began.")

    def experience(self, scenario: Scenario | None = None) -> Steps:
        """The steps to learn from. They are checked against the `scenario` to be trained, whose goals may differ."""
        if scenario is not None and (difference := self.scenario.difference(scenario)):
            raise InputError(f"{self.folder}: was recorded with {difference} than {scenario.name} has.")
        self.require_poses()
        if self.steps is None:
            steps = cut_into_steps(self.scenario, self.times, self.poses[..., :2], self.of(ev.GuardStop))
        else:
            steps = format_1.experience(self.steps)
        if not len(steps.moves):
            raise InputError(f"{self.folder}: holds no finished step with every robot's pose, so it teaches nothing.")
        return steps


def load_record(folder: str | Path) -> Record:
    """Read what `--record FOLDER` wrote, in this version or an earlier one."""
    folder = Path(folder)
    if not (folder / layout.RUN).is_file():
        raise InputError(f"{folder}: not a record, as it has no {layout.RUN}. Give a folder that `--record` wrote.")
    with _reading(folder / layout.RUN) as path:
        run = json.loads(path.read_bytes())
        if run["format"] not in range(1, layout.FORMAT + 1):
            raise InputError(f"{folder}: has record format {run['format']}, of a later caql_ros. Upgrade caql_ros.")
        scenario = Scenario.from_dict(run["scenario"])
        about = run["options"], run["versions"], run["summary"]
    steps = None
    with _reading(folder / (layout.STEPS if run["format"] == 1 else layout.EVENTS)) as path:
        rows = map(json.loads, _whole_lines(path))
        if run["format"] == 1:
            steps = format_1.step_columns(list(rows), scenario)
            events = list(format_1.events(steps, scenario))
        else:
            events = [_event(row, scenario) for row in rows]
    with _reading(folder / layout.POSES) as path:
        times, poses = _poses(_whole_lines(path), scenario)
    return Record(folder, scenario, *about, sorted(events, key=lambda event: event.time), times, poses, steps)


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except InputError:
        raise
    except (OSError, EOFError, ValueError, LookupError, TypeError, csv.Error, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: is damaged ({error}). Use the file as the run wrote it.") from error


def _whole_lines(path: Path) -> Iterator[str]:
    """A killed run may leave half a last line. Without its line end, only a closing brace shows that it is whole."""
    with path.open(encoding="utf-8-sig") as stream:
        yield from (line for line in stream if line.strip() and line.endswith(("\n", "}")))


def _event(row: dict[str, Any], scenario: Scenario) -> ev.Event:
    event = ev.KINDS[row["event"]](**{key: value for key, value in row.items() if key != "event"})
    if not math.isfinite(event.time):
        raise ValueError("a time is not a number")
    may_be_nobody = isinstance(event, ev.Hold | ev.JobChange)  # A refused job may even name an unknown robot.
    if "robot" in row and row["robot"] not in scenario.names and not may_be_nobody:
        raise ValueError(f"there is no robot {row['robot']}")
    return event


def _poses(lines: Iterator[str], scenario: Scenario) -> tuple[np.ndarray, np.ndarray]:
    columns = layout.pose_columns(scenario.names)
    if next(csv.reader([next(lines, "")])) != columns:
        raise ValueError("its columns are not the robots' own, in order")
    rows = (line.replace('"', "") for line in lines)
    # A first row of zeros fixes the number of columns, also where no row follows.
    table = np.loadtxt(itertools.chain([",".join("0" * len(columns))], rows), delimiter=",", comments=None, ndmin=2)[1:]
    if not (np.diff(table[:, 0], prepend=0) >= 0).all():
        raise ValueError("its times are not in order")
    return table[:, 0], table[:, 1:].reshape(len(table), len(scenario.robots), 3)
