"""Where each robot keeps what it has learned."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from caql_ros.errors import InputError
from caql_ros.files import same_file
from caql_ros.records.layout import refuse_own_file


def checkpoint_file(folder: str | Path, name: str) -> Path:
    """The checkpoint of the robot of this name."""
    return Path(folder, f"{name}.npz")


def check_checkpoints(folder: Path, names: Iterable[str], policy: Path | None, record: Path | None) -> None:
    """Raise an `InputError` if checkpoints in `folder` would replace the run's policy, or mix with a record."""
    if record and folder.resolve() == record.resolve():
        raise InputError(f"{folder}: is the record's folder. Give the checkpoints another.")
    for checkpoint in (checkpoint_file(folder, name) for name in names):
        if policy and same_file(checkpoint, policy):
            raise InputError(
                f"{checkpoint}: the checkpoint would overwrite the policy. "
                "Leave the policy out to resume from it, or give the checkpoints another folder."
            )
        refuse_own_file(checkpoint)
