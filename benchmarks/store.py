"""Each section's rows, kept in a CSV file together with where they came from."""

from __future__ import annotations

import csv
import hashlib
import io
import os
import platform
import re
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from caql_ros.files import atomic_write

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "docs" / "results"
SECTIONS = (  # In the order of the page. Each is a module here.
    "laps",
    "endless",
    "link",
    "outage",
    "scenarios",
    "instances",
    "floors",
    "startup",
    "scaling",
    "learning",
    "localization",
    "deliveries",
    "delivery_day",
    "stops",
    "nodes",
    "orca_tuning",
    "paper",
    "learners",
    "commands",
    "calls",
)
PROVENANCE = ("Command", "Inputs", "Commit", "Machine")
Row = dict[str, Any]


def read(section: str) -> list[Row]:
    """A section's stored rows, whose values are all text."""
    file = RESULTS / f"{section}.csv"
    return list(csv.DictReader(io.StringIO(file.read_text(encoding="utf-8")))) if file.exists() else []


def write(section: str, rows: Sequence[Row]) -> None:
    """Replace a section's file."""
    text = io.StringIO()
    columns = dict.fromkeys(column for row in rows for column in row if column not in PROVENANCE)
    writer = csv.DictWriter(text, [*columns, *PROVENANCE], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    save(RESULTS / f"{section}.csv", text.getvalue())


def save(file: Path, text: str) -> None:
    """Write a file whole, or not at all."""
    with atomic_write(file) as out:
        out.write(text.encode())


def provenance(section: str, arguments: Sequence[str]) -> Row:
    """What a reader needs to repeat a run. A file is known by its name and its SHA-256, wherever it was kept."""
    files = {argument: Path(argument) for argument in arguments if Path(argument).is_file()}
    words = [Path(argument).name if os.sep in argument else argument for argument in arguments]
    digests = [f"{file.name} {hashlib.sha256(file.read_bytes()).hexdigest()[:8]}" for file in files.values()]
    changed = _git("status", "--porcelain", "--", "caql_ros", "config", "benchmarks")
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "Command": shlex.join(["python", "-m", "benchmarks", section, *words]),
        "Inputs": ", ".join(digests),
        "Commit": _git("rev-parse", "--short", "HEAD") + " with changes" * bool(changed),
        "Machine": f"{os.cpu_count()} cores of {processor[1] if processor else platform.machine()}, "
        f"Python {platform.python_version()}",
    }


def _git(*arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True).stdout.strip()
