"""A run's record, read back."""

from __future__ import annotations

import csv
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from caql_ros.errors import InputError
from caql_ros.records import layout
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps


@dataclass(frozen=True, eq=False)
class Record:
    """T steps and F moments of N robots. Times are seconds of the run's clock since the first step."""

    folder: Path
    scenario: Scenario
    options: dict[str, Any]
    versions: dict[str, str | None]
    summary: dict[str, Any] | None
    """None if the monitor was killed, or still runs."""
    steps: dict[str, np.ndarray]
    """`step`, `lap`, `time`, `reward`, `explore`, `ends_lap` (T,); `moves`, `plays`, `cut`, `stops` (T, N);
    `before`, `after` (T, N, 3); `goals` (T, N, 2)."""
    times: np.ndarray
    """(F,)."""
    poses: np.ndarray
    """(F, N, 3): x, y and heading; NaN where unknown."""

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

    def require_steps(self) -> None:
        """Raise an `InputError` if there is nothing to show or to learn from."""
        if not (len(self.steps["step"]) and len(self.times)):
            raise InputError(f"{self.folder}: holds no finished step. The run ended before its first.")

    def experience(self, scenario: Scenario | None = None) -> Steps:
        """The steps to learn from. They are checked against the `scenario` to be trained, whose goals may differ."""
        if scenario is not None and (difference := self.scenario.difference(scenario)):
            raise InputError(f"{self.folder}: was recorded with {difference} than {scenario.name} has.")
        self.require_steps()
        steps = self.steps
        return Steps(steps["before"][..., :2], steps["moves"], steps["after"][..., :2], steps["cut"], steps["plays"])


def load_record(folder: str | Path) -> Record:
    """Read what `caql run --record FOLDER` wrote."""
    folder = Path(folder)
    if not (folder / layout.RUN).is_file():
        raise InputError(f"{folder}: not a record, as it has no {layout.RUN}. Give a folder that `run --record` wrote.")
    reading = layout.RUN
    try:
        run = json.loads((folder / reading).read_bytes())
        if run["format"] != layout.FORMAT:
            raise InputError(f"{folder}: has record format {run['format']}, and this version reads {layout.FORMAT}.")
        scenario = Scenario.from_dict(run["scenario"])
        about = run["options"], run["versions"], run["summary"]
        robots = len(scenario.robots)
        reading = layout.STEPS
        steps = _columns([json.loads(line) for line in _whole_lines(folder / reading)], robots)
        if not all(np.isfinite(steps[key]).all() for key in ("before", "after", "time")):
            raise ValueError("a position or time is not a number")
        if not np.isin([steps["moves"], steps["plays"]], range(scenario.n_moves)).all():
            raise ValueError("a move is unknown")
        reading = layout.POSES
        header, *rows = csv.reader(_whole_lines(folder / reading))
        if header != layout.pose_columns(scenario.names):
            raise ValueError("its columns are not the robots' own, in order")
        table = np.array(rows, float).reshape(len(rows), 1 + 3 * robots)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / reading}: is damaged ({error}). Use the file as the run wrote it.") from error
    return Record(folder, scenario, *about, steps, table[:, 0], table[:, 1:].reshape(-1, robots, 3))


def _whole_lines(path: Path) -> list[str]:
    """A killed run may leave half a last line. Without its line end, only a closing brace shows that it is whole."""
    *lines, last = path.read_text(encoding="utf-8-sig").split("\n")
    return [line for line in [*lines, last * last.endswith("}")] if line.strip()]


def _columns(rows: list[dict[str, Any]], robots: int) -> dict[str, np.ndarray]:
    kinds: list[tuple[tuple[str, ...], type, tuple[int, ...]]] = [
        (("step", "lap"), int, ()),
        (("time", "reward"), float, ()),
        (("explore", "ends_lap"), bool, ()),
        (("moves", "plays"), int, (robots,)),
        (("cut",), bool, (robots,)),
        (("stops",), str, (robots,)),
        (("before", "after"), float, (robots, 3)),
        (("goals",), float, (robots, 2)),
    ]
    return {
        key: np.array([row[key] for row in rows], kind).reshape(len(rows), *shape)
        for keys, kind, shape in kinds
        for key in keys
    }
