"""Reader of MovingAI `.scen` files, which list starts and goals on a `.map`."""

from __future__ import annotations

import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from caql_ros.errors import InputError
from caql_ros.files import read_bytes
from caql_ros.world.maps import read_map

# A bucket, the map, six whole numbers (its width and height, the start and the goal), and the best path's length.
_ROW = re.compile(r"\d+\s+(\S.*?)((?:\s+\d{1,9}){6})\s+\d[\d.,]*", re.ASCII)


class Tasks(NamedTuple):
    """One start and goal a robot, (N, 2) each, in metres at the centres of their cells."""

    map_file: Path
    starts: np.ndarray
    goals: np.ndarray


def read_tasks(path: Path, cell: float | None, count: int | None = None, map_file: Path | None = None) -> Tasks:
    """The first `count` rows, or all. The map is the one that they name, unless `map_file` is given."""
    rows = _rows(path)
    if len(rows) < (count or 1):
        raise InputError(f"{path}: has starts and goals for {len(rows)} robots, not {count or 1}.")
    rows = rows[:count]
    map_file = map_file or _find_map(path, rows[0][1])
    grid = read_map(map_file, cell)
    width, height = grid.free.shape
    for line, name, (*size, x0, y0, x1, y1) in rows:
        if name != rows[0][1] or size != [width, height]:
            raise InputError(
                f"{path}: line {line} is for {name} of {size[0]} x {size[1]} cells, "
                f"but the map is {map_file} of {width} x {height}."
            )
        for x, y in ((x0, y0), (x1, y1)):
            if x >= width or y >= height or not grid.free[x, height - 1 - y]:
                raise InputError(f"{path}: line {line}: column {x}, row {y} is not free floor in {map_file}.")
    cells = np.array([numbers[2:] for _, _, numbers in rows]).reshape(-1, 2, 2)
    cells[..., 1] = height - 1 - cells[..., 1]  # The file counts rows from the top, and y points up.
    places = (cells + 0.5) * grid.resolution
    return Tasks(map_file, places[:, 0], places[:, 1])


def _rows(path: Path) -> list[tuple[int, str, list[int]]]:
    """Each row's line number, map name and six numbers."""
    rows = []
    for number, line in enumerate(read_bytes(path).decode("utf-8-sig", "replace").splitlines(), 1):
        if row := _ROW.fullmatch(" ".join(line.split())):
            rows.append((number, row[1], list(map(int, row[2].split()))))
        elif line.strip() and not line.strip().lower().startswith(("version", "#")):
            raise InputError(
                f"{path}: line {number}: a MovingAI scenario is UTF-8 text whose rows hold a bucket, the map, "
                "its width and height, the start's column and row, the goal's, and a length."
            )
    return rows


def _find_map(path: Path, name: str) -> Path:
    """Collections name a map by its path from their own root, so it is also looked for by its bare name."""
    relative = PurePosixPath(name.replace("\\", "/"))
    for candidate in (path.parent / relative, path.parent / relative.name):
        if candidate.is_file():
            return candidate
    raise InputError(f"{path}: its map {name} is not beside it. Put it there, or name it with --map.")
