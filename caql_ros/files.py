"""Reading users' YAML files against a schema, and writing files so that a crash loses nothing."""

from __future__ import annotations

import difflib
import errno
import math
import os
import re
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

    Text is first replaced, in place, by the number or switch that the schema expects there: '0.5' or `no`, for example.
    """
    import jsonschema

    _interpret(data, schema)
    checker = jsonschema.Draft7Validator.TYPE_CHECKER.redefine(
        "number", lambda _, value: type(value) is int or (isinstance(value, float) and math.isfinite(value))
    )
    validator = jsonschema.validators.extend(jsonschema.Draft7Validator, type_checker=checker)(schema)
    # A misspelt key also leaves a required one missing, and the misspelling is the cause.
    error = min(validator.iter_errors(data), key=lambda e: e.validator != "additionalProperties", default=None)
    if error is None:
        return
    if error.instance is None:
        error.message = "the file is empty" if data is None else "has no value"
    message = error.message if len(error.message) < 160 else f"{error.message[:70]} ... {error.message[-70:]}"
    spec: Any = error.schema
    if error.validator == "additionalProperties":
        known = list(spec["properties"])
        message = "unknown key " + not_one_of(next(str(k) for k in error.instance if k not in known), known)
    elif error.validator == "dependencies":
        needs = ((key, other) for key, others in spec["dependencies"].items() for other in others)
        missing = (pair for pair in needs if pair[0] in error.instance and pair[1] not in error.instance)
        message = "`{}` needs `{}` beside it.".format(*next(missing))
    elif "description" in spec:
        if error.validator in ("pattern", "anyOf"):  # The library's words for these are about the schema.
            message = f"{error.instance!r:.70} is not valid"
        message += f". Give {spec['description']}."
    where = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in error.absolute_path).lstrip(".")
    raise InputError(f"{source}: {where + ': ' if where else ''}{message}")


def _interpret(value: Any, schema: Any) -> Any:
    """`value`, with its text read as the schema expects. What fits no reading is left for the validator to name."""
    if not isinstance(schema, dict):
        return value
    if isinstance(value, dict):
        for key, entry in value.items():
            value[key] = _interpret(entry, schema.get("properties", {}).get(key, schema.get("additionalProperties")))
    elif isinstance(value, list) and "items" in schema:
        value[:] = [_interpret(entry, schema["items"]) for entry in value]
    elif isinstance(value, str):
        import jsonschema

        fits = jsonschema.Draft7Validator(schema).is_valid
        if (switch := _SWITCH_WORDS.get(value.lower())) is not None and fits(switch):
            return switch
        if re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?", value) and not fits(value):
            return plain_yaml.parse(value.encode())
    return value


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
    """Raise if `path` must not be replaced. Call it before long work, so as to refuse at once."""
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "is a folder, device or pipe, and not a file", str(path))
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
