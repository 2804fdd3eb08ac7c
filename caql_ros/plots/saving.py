"""Writes figures to files."""

from __future__ import annotations

from pathlib import Path

from matplotlib.figure import Figure

from caql_ros.errors import InputError
from caql_ros.files import atomic_write

FORMATS = ("png", "pdf", "svg", "jpg", "jpeg")


def save_figure(figure: Figure, path: str | Path) -> None:
    """Write a figure in the format that the file's name says."""
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise InputError(f"{path}: end the picture's name in one of .{', .'.join(FORMATS)}.")
    with atomic_write(path) as stream:
        figure.savefig(stream, format=kind, bbox_inches="tight")
