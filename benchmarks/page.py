"""Write docs/results.md from the rows under docs/results/."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from importlib import import_module

import click

from benchmarks import store
from benchmarks.store import PROVENANCE, SECTIONS, Row
from caql_ros.papers.tables import markdown_table

PAGE = store.RESULTS.with_suffix(".md")
# These store a row for each run, and their modules' `summary` makes the table. The others are shown as stored, so the
# page needs neither ROS nor a peer's library.
SUMMED_UP = ("laps", "endless", "outage", "scenarios", "instances", "floors")
CSV_ONLY = ("commands", "calls")  # Their tables are too long for the page.
OPENING = """# Results

`python -m benchmarks page` writes this page from the files in [results/](results/), which hold every run.
[Benchmarks](benchmarks.md) says how to repeat them, and how the peers are set up. All figures are from simulators:
nothing here has run on hardware. Unless a section says otherwise, the robots are TurtleBot3 Burgers in
[`caql simulate`](simulate.md), each with its own view of the poses, 1 cm off and 0.1 s late.
The papers' own experiments are in [the reproduction](reproduction/results.md).
"""


def table(section: str, rows: Sequence[Row]) -> str:
    """A section's figures as Markdown."""
    shown = import_module(f"benchmarks.{section}").summary(rows) if section in SUMMED_UP else rows
    columns = list(dict.fromkeys(column for row in shown for column in row if column not in PROVENANCE))
    cells = ([str(row.get(column, "")).replace("|", r"\|") for column in columns] for row in shown)
    return markdown_table(columns, cells)


def text() -> str:
    """The page. A section with no stored rows says so."""
    parts = [OPENING]
    for section in SECTIONS:
        source = (store.ROOT / "benchmarks" / f"{section}.py").read_text(encoding="utf-8")
        title, _, method = (ast.get_docstring(ast.parse(source)) or section).partition("\n\n")
        parts += [f"## {title.rstrip('.')}\n", *[f"{method}\n"] * bool(method)]
        rows = store.read(section)
        if not rows:
            parts.append(f"Not measured: `python -m benchmarks {section}`.\n")
            continue
        if section not in CSV_ONLY:
            parts.append(table(section, rows))
        parts.append(f"The rows of [{section}.csv](results/{section}.csv) are from:\n")
        origins = dict.fromkeys(tuple(row[column] for column in PROVENANCE) for row in rows)
        parts.append("".join(_origin(*origin) for origin in origins))
    return "\n".join(parts)


def _origin(command: str, inputs: str, commit: str, machine: str) -> str:
    return f"- `{command}`, at commit {commit}, on {machine}{f'. SHA-256: {inputs}' if inputs else ''}.\n"


def write() -> None:
    """Bring the page up to date."""
    store.save(PAGE, text())


main = click.command(help=__doc__)(write)
