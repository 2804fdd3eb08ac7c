"""Reading users' YAML files against a schema, and writing files so that a crash loses nothing."""

from __future__ import annotations

import difflib
import math
import os
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import yaml

from caql_ros import plain_yaml
from caql_ros.errors import InputError

CONFIG = Path(__file__).parent / "config"
MAX_TEXT_BYTES = 16_000_000
WRITE_EVENT = "caql_ros.write"  # The audit event before a file is written, by which `cli.protection` can refuse.
_SWITCH_WORDS = {"yes": True, "on": True, "no": False, "off": False}


def read_bytes(path: Path) -> bytes:
    """The content of a user's text file."""
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if len(content) > MAX_TEXT_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_TEXT_BYTES // 10**6} MB")
    return content


def read_yaml(path: Path, quoted_numbers: bool = False) -> Any:
    """Parse a YAML file in UTF-8 or UTF-16. With `quoted_numbers`, '0.5' is a number too."""
    try:
        return plain_yaml.parse(read_bytes(path), quoted_numbers)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{path}: {line}{error.problem}. Fix the YAML there, and indent with spaces.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not UTF-8 text. Save it as a UTF-8 YAML file.") from error


def validate(data: Any, schema: dict[str, Any], source: str | Path) -> None:
    """Raise an `InputError` that names the key, unless `data` fits the JSON schema (draft 7).

    Where the schema takes a boolean, `yes`, `no`, `on` and `off` are replaced by one. Elsewhere they stay words.
    """
    import jsonschema

    def properties(validator: Any, keys: dict[str, Any], instance: Any, parent: Any) -> Iterator[Any]:
        for key in keys.keys() & instance.keys() if isinstance(instance, dict) else ():
            switch = _SWITCH_WORDS.get(instance[key].lower()) if isinstance(instance[key], str) else None
            if switch is not None and jsonschema.Draft7Validator(keys[key]).is_valid(switch):
                instance[key] = switch
        yield from jsonschema.Draft7Validator.VALIDATORS["properties"](validator, keys, instance, parent)

    checker = jsonschema.Draft7Validator.TYPE_CHECKER.redefine(
        "number", lambda _, value: type(value) is int or (isinstance(value, float) and math.isfinite(value))
    )
    validator = jsonschema.validators.extend(
        jsonschema.Draft7Validator, {"properties": properties}, type_checker=checker
    )(schema)
    # A misspelt key also leaves a required one missing, and the misspelling is the cause.
    error = min(validator.iter_errors(data), key=lambda e: e.validator != "additionalProperties", default=None)
    if error is None:
        return
    if data is None:
        error.message = "the file is empty"
    message = error.message if len(error.message) < 160 else f"{error.message[:70]} ... {error.message[-70:]}"
    spec: Any = error.schema
    if error.validator == "additionalProperties":
        known = list(spec["properties"])
        message = "unknown key " + not_one_of(next(str(k) for k in error.instance if k not in known), known)
    elif "description" in spec:
        message += f". Give {spec['description']}."
    where = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in error.absolute_path).lstrip(".")
    raise InputError(f"{source}: {where + ': ' if where else ''}{message}")


def not_one_of(word: str, known: Sequence[str]) -> str:
    """The end of a message about a word that is not among the `known` ones."""
    close = difflib.get_close_matches(word.lower(), known, n=1)
    return f"'{word}'. " + (f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(known)}.")


def same_file(one: str | Path, other: str | Path) -> bool:
    """Whether both exist and are one file, under whatever names and links."""
    try:
        return Path(one).samefile(other)
    except OSError:
        return False


def check_output(path: Path) -> None:
    """Raise an `InputError` if `path` must not be replaced. Call it before long work, so as to refuse at once."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is a folder, device or pipe. Give the name of a file.")
    sys.audit(WRITE_EVENT, path)


@contextmanager
def atomic_write(path: str | Path, check: bool = True) -> Iterator[IO[bytes]]:
    """Open a file that replaces `path` once it is whole and on disk. Raises `OSError` if it cannot.

    Only the writer of a record turns `check` off: it alone may replace that record's files.
    """
    path = Path(path)
    if check:
        check_output(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
