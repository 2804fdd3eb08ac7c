"""The files of a record, which is a folder."""

from collections.abc import Sequence
from pathlib import Path

from caql_ros.errors import InputError

FORMAT = 2

RUN = "run.json"  # The format, the resolved scenario, the options, the versions and, once the run ends, the summary.
EVENTS = "events.jsonl"  # One JSON object for each event.
STEPS = "steps.jsonl"  # In its place in format 1: one JSON object for each finished step.
POSES = "poses.csv"
POLICY = "policy.npz"  # What the team started from, where all robots loaded the same.
OWN_POLICY = "policy_{}.npz"  # Otherwise, what the robot of this name started from.
MEMORY = "learned_{}.npz"  # What the robot of this name had learned at the end.


def refuse_own_file(path: Path) -> None:
    """Raise an `InputError` if `path` is, or would be taken for, one of the files of a record."""
    for file in (path, path.resolve()):
        named = any(map(file.match, (RUN, EVENTS, STEPS, POSES, POLICY, OWN_POLICY.format("*"), MEMORY.format("*"))))
        if named and (file.parent / RUN).is_file() and (file.parent / POSES).is_file():
            raise InputError(f"{path}: belongs to the record {file.parent}. Give the output another name.")


def pose_columns(robots: Sequence[str]) -> list[str]:
    """The header of `POSES`."""
    return ["time", *(f"{name}_{part}" for name in robots for part in ("x", "y", "heading"))]
