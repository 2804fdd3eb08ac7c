"""The walls round one point. `Floor` answers for arrays of points; this is for the single ones of a control loop."""

from __future__ import annotations

import cmath
import math
from functools import lru_cache

from caql_ros.world.floor import Floor

_SQUARE = 0.25  # m. The boxes near a square of this width are looked up once.
_SQUARES_KEPT = 512  # 32 m² of recent driving. Looking a square up again is quick, so more would only use memory.


class Walls:
    """The walls within `reach` metres of any point. Points are complex numbers in the map's frame."""

    def __init__(self, floor: Floor, reach: float) -> None:
        self.reach = reach
        self._boxes = floor.boxes
        self._to_map = cmath.rect(1, floor.yaw)
        self._near_square = lru_cache(_SQUARES_KEPT)(self._look_up)

    def offsets(self, point: complex) -> list[complex]:
        """For each wall box within reach, the vector from `point` to its nearest point."""
        local = point / self._to_map
        x, y = local.real, local.imag
        found = []
        for x0, y0, x1, y1 in self._near_square(math.floor(x / _SQUARE), math.floor(y / _SQUARE)):
            offset = complex(
                x0 - x if x < x0 else x1 - x if x > x1 else 0, y0 - y if y < y0 else y1 - y if y > y1 else 0
            )
            if abs(offset) < self.reach:
                found.append(offset * self._to_map)
        return found

    def distance(self, point: complex) -> float:
        """Metres to the nearest wall, at most the reach."""
        return min(map(abs, self.offsets(point)), default=self.reach)

    def clear(self, start: complex, end: complex, clearance: float) -> bool:
        """Whether the straight line between two points keeps `clearance`, judged at intervals of half of it."""
        pieces = math.ceil(2 * abs(end - start) / clearance)
        return all(self.distance(start + (end - start) * k / pieces) >= clearance for k in range(1, pieces))

    def _look_up(self, column: int, row: int) -> list[list[float]]:
        x0, y0, x1, y1 = self._boxes.T
        left, low = column * _SQUARE - self.reach, row * _SQUARE - self.reach
        width = _SQUARE + 2 * self.reach
        return self._boxes[(x1 > left) & (x0 < left + width) & (y1 > low) & (y0 < low + width)].tolist()
