"""YAML in which a value means what it looks like, and no small file can swell into a huge one.

PyYAML follows YAML 1.1, where `045` is 37, `1:30` is 90, `no` is false and `2024-01-02` is a date. Here the first is
45, and the others are text.
"""

from __future__ import annotations

import re
from typing import Any, ClassVar

import yaml

MAX_DEPTH = 50  # Levels of nesting. A game of 16 agents needs 20, and the parser's stack ends at some thousands.
MAX_REPEATED = 2_000_000  # Characters that aliases may repeat, in all.
_MAX_DIGITS = 18  # A longer whole number fits no array of integers, and is read as a real number.
# Text that is copied from a web page has no-break spaces, which YAML takes for letters, where it should have spaces.
_NO_BREAK_SPACES = re.compile(rb"(?m)(^|[:,-])(?: |\xc2\xa0)+")
_TAG = "tag:yaml.org,2002:"


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise _mistake(f"'{key.value}' is given twice", key)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class _Unquoting(_Loader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        return super().resolve(kind, value, (True, False))


def _whole_number(loader: _Loader, node: yaml.ScalarNode) -> int | float:
    digits = node.value.replace("_", "")
    return int(digits) if len(digits) <= _MAX_DIGITS else float(digits)


_Loader.add_constructor(f"{_TAG}int", _whole_number)
for _kind, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?\d+(_\d+)*",
    "float": r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(_TAG + _kind, re.compile(rf"({_pattern})\Z", re.ASCII), None)


def parse(content: bytes, quoted_numbers: bool = False) -> Any:
    """One document's data. With `quoted_numbers`, '0.5' is a number too. Raises `yaml.YAMLError`."""
    content = _NO_BREAK_SPACES.sub(lambda found: found[0].replace(b"\xc2\xa0", b" "), content)
    _check_size(content)
    return yaml.load(content, _Unquoting if quoted_numbers else _Loader)


def _check_size(content: bytes) -> None:
    """Measure the document as if its aliases were written out, without building it."""
    size = repeated = 0
    anchors: dict[str | None, float] = {}
    unclosed: list[tuple[str | None, float]] = []  # Each open list's or mapping's anchor, and the size before it.
    for event in yaml.parse(content, _Loader):
        if (tag := getattr(event, "tag", None)) not in (None, f"{_TAG}str"):
            raise _mistake(f"the tag {tag} is not supported", event)
        if isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = 1 + len(event.value)
            size += 1 + len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            anchors[event.anchor] = float("inf")  # What holds an alias of itself has no end.
            unclosed.append((event.anchor, size))
            size += 1
            if len(unclosed) > MAX_DEPTH:
                raise _mistake(f"nested more than {MAX_DEPTH} levels deep", event)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            anchors[anchor] = size - before
        elif isinstance(event, yaml.AliasEvent):
            if repeated + (more := anchors.get(event.anchor, 0)) > MAX_REPEATED:
                raise _mistake(f"aliases (*{event.anchor}) repeat more than {MAX_REPEATED:,} characters", event)
            size, repeated = size + int(more), repeated + int(more)


def _mistake(problem: str, where: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=where.start_mark)
