"""Points and directions in the plane, as complex numbers x + iy.

Code that runs at every tick uses them because Python's arithmetic on them is far quicker than on small arrays:
`abs(b - a)` is a distance, `cmath.phase(b - a)` a bearing, and multiplying by `cmath.rect(1, angle)` turns a vector.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike


def to_complex(points: ArrayLike) -> np.ndarray:
    """Rows (..., 2 or more) that begin with x and y, as points (...)."""
    rows = np.asarray(points, float)
    return np.ascontiguousarray(rows[..., :2]).view(complex)[..., 0]


def to_rows(points: ArrayLike) -> np.ndarray:
    """Points (...) as rows (..., 2) of x and y."""
    values = np.asarray(points, complex)
    return np.stack([values.real, values.imag], -1)


def dot(a: complex, b: complex) -> float:
    """Positive where two vectors point the same way."""
    return a.real * b.real + a.imag * b.imag


def cross(a: complex, b: complex) -> float:
    """Positive where `b` points to the left of `a`."""
    return a.real * b.imag - a.imag * b.real


def nearest_on_segment(point: complex, start: complex, end: complex) -> complex:
    """The point of a segment that is nearest to `point`."""
    if start == end:
        return start
    share = ((point - start) / (end - start)).real
    return start if share <= 0 else end if share >= 1 else start + share * (end - start)


def segment_distances(points: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The distances from points to segments. The three arrays broadcast against each other."""
    along = ends - starts
    share = ((points - starts) * along.conj()).real / np.maximum(np.abs(along) ** 2, 1e-12)
    return np.abs(points - starts - np.clip(share, 0, 1) * along)


def inside(points: np.ndarray, box: ArrayLike, margin: float = 0.0) -> np.ndarray:
    """Whether points lie in a box (x_min, y_min, x_max, y_max), or within `margin` of it."""
    x0, y0, x1, y1 = np.asarray(box, float)
    nearest = np.clip(points.real, x0, x1) + 1j * np.clip(points.imag, y0, y1)
    return np.abs(points - nearest) <= margin
