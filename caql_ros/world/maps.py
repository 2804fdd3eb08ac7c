"""Readers of Nav2 and MovingAI maps."""

from __future__ import annotations

import re
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np

from caql_ros.errors import InputError
from caql_ros.files import CONFIG, not_one_of, read_bytes, read_yaml, validate

IMAGE_SUFFIXES = (".pgm", ".png", ".bmp")
MAX_IMAGE_PIXELS = 64_000_000
MAX_ORIGIN = 100_000  # m, as for a scenario's coordinates. Much further out, rounding hides whether two things touch.
_NO_YAW = 1e-5  # rad. A yaw below this is rounding: it moves a wall 200 m away by 2 mm.
_MODES = ("trinary", "scale", "raw")
_UNEXPLORED = 205  # The grey in which map savers write ground that was never seen.


class Grid(NamedTuple):
    """An occupancy grid. `free[i, j]` is the pixel i along x and j along y from `origin`, the bottom-left corner."""

    free: np.ndarray
    origin: np.ndarray
    resolution: float

    def lookup(self, points: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The entry of `values`, shaped like `free`, under each point (..., 2); zero off the grid."""
        index = np.clip(np.floor((points - self.origin) / self.resolution) + 1, 0, np.add(values.shape, 1)).astype(int)
        return np.pad(values, 1)[index[..., 0], index[..., 1]]


def read_map(path: Path, cell: float | None = None) -> Grid:
    """Read a MovingAI `.map`, whose cells are `cell` metres wide, or else a Nav2 map's YAML file."""
    if path.suffix.lower() == ".map":
        if cell is None:
            raise InputError(f"{path}: a MovingAI map has no scale. Give `cell`, the width of a cell in metres.")
        return _read_movingai(path, cell)
    if path.suffix.lower() in IMAGE_SUFFIXES:
        raise InputError(f"{path}: an image has no scale. Name the map's YAML file.")
    if cell is not None:
        raise InputError(f"{path}: a Nav2 map has its own resolution. Remove `cell`.")
    return _read_nav2(path)


def _read_nav2(path: Path) -> Grid:
    meta = read_yaml(path, quoted_numbers=True)  # as Nav2's parser reads it
    if isinstance(meta, dict) and isinstance(origin := meta.get("origin"), list) and len(origin) == 3:
        # Map savers print the yaw of an unset orientation as `nan` or `-nan`. The map is not turned.
        origin[2] = 0.0 if re.fullmatch(r"[-+]?\.?nan", str(origin[2]), re.IGNORECASE) else origin[2]
    validate(meta, read_yaml(CONFIG / "schema" / "map.yaml"), path)
    mode = meta.get("mode", "trinary").lower()
    if mode not in _MODES:
        raise InputError(f"{path}: unknown mode {not_one_of(meta['mode'], _MODES)}")
    if max(map(abs, meta["origin"][:2])) > MAX_ORIGIN:
        raise InputError(
            f"{path}: origin {meta['origin'][:2]} is over the limit of {MAX_ORIGIN / 1000:g} km from (0, 0). "
            "Give the map, and the robots' poses, a local frame."
        )
    if abs(meta["origin"][2]) > _NO_YAW:
        raise InputError(
            f"{path}: origin has a yaw of {meta['origin'][2]}. Nav2's costmap and AMCL ignore it, so they and we would "
            "disagree on where the walls are. Set it to 0; `world.turn` lines the moves up with skewed walls."
        )
    grey, opaque = _read_image(_find_image(path, meta["image"]))
    negate = bool(meta["negate"])
    if mode == "raw":
        free = grey < 0.5
    else:
        occupancy = grey / 255 if negate else 1 - grey / 255
        free = (occupancy <= meta["free_thresh"] + 1e-6) & (occupancy < meta["occupied_thresh"])
        if mode == "trinary" and not negate:
            free &= np.abs(grey - _UNEXPLORED) > 0.5  # Humble's saver writes a threshold that would make this free.
    return Grid((free & opaque)[::-1].T, np.array(meta["origin"][:2], float), meta["resolution"])


def _find_image(path: Path, name: str) -> Path:
    image = path.parent / name.replace("\\", "/")
    if image.exists():
        return image
    # A namesake may be another map, so it is offered and not taken.
    fix = "Give its path from this file's folder."
    if (path.parent / image.name).is_file():
        fix = f"If it is the one beside this file, write `image: {image.name}`."
    raise InputError(f"{path}: the map's image {image} cannot be read: there is no such file. {fix}")


def _read_image(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's grey value from 0 to 255, and whether it is fully opaque."""
    from PIL import Image, UnidentifiedImageError

    too_large = f"{path}: larger than the limit of {MAX_IMAGE_PIXELS:,} pixels. Crop the map."
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(path)
        with image:
            if image.width * image.height > MAX_IMAGE_PIXELS:
                raise InputError(too_large)
            if image.mode.startswith("I"):  # 16 bits a pixel
                return np.asarray(image, np.float32) / 257, np.array(True)
            pixels = np.asarray(image.convert("RGBA"))
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"the map's image {path} is of an unknown kind. Save it as PNG, BMP or binary PGM; "
            "an ASCII PGM needs Pillow 9.2 or later."
        ) from error
    except (OSError, ValueError, SyntaxError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"the map's image {path} cannot be read: {cause}") from error
    return pixels[..., :3].mean(-1, dtype=np.float32), pixels[..., 3] == 255


def _read_movingai(path: Path, cell: float) -> Grid:
    header, *body = re.split(r"(?im)^\s*map\s*$", read_bytes(path).decode("utf-8-sig", "replace").replace("\r", "\n"))
    size = {key.lower(): int(value) for key, value in re.findall(r"(?i)\b(height|width)\s+(\d+)", header)}
    if len(size) < 2 or len(body) != 1:
        raise InputError(
            f"{path}: a MovingAI map is UTF-8 text that starts with `height H`, `width W` and `map` lines."
        )
    rows = body[0].split()
    if not rows or len(rows) != size["height"]:
        raise InputError(f"{path}: the header gives a height of {size['height']}, but there are {len(rows)} rows.")
    for number, row in enumerate(rows, 1):
        if len(row) != size["width"]:
            raise InputError(f"{path}: the header gives a width of {size['width']}, but row {number} has {len(row)}.")
        if strange := re.search(r"[^.GS@OTW]", row):
            raise InputError(f"{path}: row {number} holds {strange[0]!r}. Use . G S for floor and @ O T W for walls.")
    letters = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    return Grid(np.isin(letters, list(b".GS"))[::-1].T, np.zeros(2), cell)
