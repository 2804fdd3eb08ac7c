"""Reading a file of grid instances: one JSON object a line."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from caql_ros.errors import InputError
from caql_ros.files import read_bytes, validate

_CELLS = {
    "type": "array",
    "minItems": 1,
    "items": {"type": "array", "minItems": 2, "maxItems": 2, "items": {"type": "integer", "minimum": 0}},
    "description": "a [row, column] for each robot",
}
_SCHEMA = {
    "type": "object",
    "required": ["name", "map", "starts", "goals"],
    "properties": {
        "map": {"type": "array", "minItems": 1, "items": {"type": "string", "minLength": 1}},
        "starts": _CELLS,
        "goals": _CELLS,
        "published": {"type": "object", "additionalProperties": {"type": ["number", "null"]}},
    },
    "description": "one object a line, with the keys `name`, `map`, `starts` and `goals`",
}


def read_instances(file: Path) -> list[dict[str, Any]]:
    """Every instance. All are checked before the first is driven, which may be hours before the last."""
    lines = enumerate(read_bytes(file).splitlines(), 1)
    return [_instance(line, f"{file}: line {number}") for number, line in lines if line.strip()]


def _instance(line: bytes, source: str) -> dict[str, Any]:
    try:
        instance = json.loads(line)
    except ValueError as error:
        raise InputError(f"{source}: not JSON in UTF-8. Give {_SCHEMA['description']}.") from error
    validate(instance, _SCHEMA, source)
    if len(set(map(len, instance["map"]))) > 1:
        raise InputError(f"{source}: the rows of `map` differ in length.")
    if len(instance["starts"]) != len(instance["goals"]):
        raise InputError(f"{source}: has {len(instance['starts'])} starts, and {len(instance['goals'])} goals.")
    return instance
