"""Keeps every command from writing over a file that it has read, or over a record's own files.

No command has to list its inputs. Python reports each file that is opened, by whichever library, as an audit event,
and `files.atomic_write` reports each file that is about to be replaced.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from caql_ros.errors import InputError
from caql_ros.files import WRITE_EVENT, same_file
from caql_ros.records import layout

_updated: set[Path] = set()


def allow_updates(files: Iterable[Path]) -> None:
    """Let these files be read and then replaced, as a checkpoint is."""
    _updated.update(files)


def protect_inputs() -> None:
    """From now on, this process raises an `InputError` in place of such a write."""
    read: set[Path] = set()

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            file, _, flags = arguments
            if not isinstance(file, int) and not flags & os.O_WRONLY:
                read.add(Path(os.fsdecode(file)))
        elif event == WRITE_EVENT:
            _check(arguments[0], read)

    sys.addaudithook(hear)


def _check(out: Path, read: set[Path]) -> None:
    if out.exists() and out not in _updated:
        # A module that has been compiled before is imported without opening its source.
        modules = [vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is type(sys)]
        for source in [*read, *filter(None, modules)]:
            if same_file(out, source):
                raise InputError(f"{out}: the output would overwrite the input {source}. Give it another name.")
    layout.refuse_own_file(out)
