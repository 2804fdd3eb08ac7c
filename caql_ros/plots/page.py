"""A report's parts, and how they become one HTML file that needs nothing else."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from caql_ros import __version__
from caql_ros.files import atomic_write

MOST_ROWS = 1000  # Of a table. `caql export` has them all.


@dataclass(frozen=True)
class Section:
    """The answer to one question."""

    question: str
    text: str = ""
    table: dict[str, list[Any]] = field(default_factory=dict)
    """Columns by name."""
    pictures: dict[str, bytes] = field(default_factory=dict)
    """PNG or GIF files by name."""
    figures: dict[str, str] = field(default_factory=dict)
    """Headline figures by label."""


@dataclass(frozen=True)
class Page:
    """A whole report."""

    title: str
    sections: list[Section]

    def write(self, path: str | Path) -> None:
        """Write the HTML file."""
        templates = jinja2.Environment(loader=jinja2.PackageLoader("caql_ros.plots"), autoescape=True, finalize=_cell)
        templates.globals.update(version=__version__, source=_source, zip=zip, most_rows=MOST_ROWS)
        html = templates.get_template("report.html.j2").render(page=self)
        with atomic_write(path) as stream:
            stream.write(html.encode())

    def write_pictures(self, folder: str | Path) -> None:
        """Write each picture as a file of its own."""
        for section in self.sections:
            for name, content in section.pictures.items():
                with atomic_write(Path(folder, name)) as stream:
                    stream.write(content)


def png(figure: Figure) -> bytes:
    """A figure as the content of a PNG file."""
    content = io.BytesIO()
    figure.savefig(content, format="png")
    return content.getvalue()


def _source(name: str, content: bytes) -> str:
    return f"data:image/{name.rpartition('.')[2]};base64,{base64.b64encode(content).decode()}"


def _cell(value: Any) -> Any:
    return "–" if value is None else f"{round(value, 3):g}" if isinstance(value, float) else value
