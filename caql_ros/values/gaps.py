"""Where a robot's lanes lead, and the gaps that are just too tight for them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from caql_ros.values.lanes import Lanes, lanes_of
from caql_ros.world.plane import to_complex, to_rows

if TYPE_CHECKING:
    from caql_ros.world.floor import Floor
    from caql_ros.world.scenario import Scenario

_DETOUR = 3.0  # m. A gap matters only if the way round it is longer than this.
_SIDES = 2.0  # Lanes from a gap within which its two sides have places.
_BLOCK = 200  # Boxes compared with all the others at a time, which bounds the memory on a map with ragged walls.


class Gap(NamedTuple):
    """Its middle on the map, and its width in metres."""

    x: float
    y: float
    width: float


def joined(scenario: Scenario, robot: int, start: complex, end: complex) -> bool:
    """Whether the robot's lanes lead from one point to another."""
    lanes = _lanes(scenario, robot)
    return not _regions(lanes, start).isdisjoint(_regions(lanes, end))


def tight_gaps(scenario: Scenario, robot: int) -> list[Gap]:
    """The gaps that cut off floor or force a detour, and that a robot of this one's size can come to."""
    lanes = _lanes(scenario, robot)
    starts = scenario.starts[scenario.clearances == lanes.clearance]
    reached = set().union(*(_regions(lanes, complex(x, y)) for x, y in starts))
    return [gap for gap, regions in _gaps(scenario, robot) if regions & reached]


def tight_gap_between(scenario: Scenario, robot: int, start: complex, end: complex) -> Gap | None:
    """The widest gap that would join two points if it were wider."""
    lanes = _lanes(scenario, robot)
    here, there = _regions(lanes, start), _regions(lanes, end)
    between = [gap for gap, regions in _gaps(scenario, robot) if regions & here and regions & there]
    return max(between, key=lambda gap: gap.width, default=None)


def _lanes(scenario: Scenario, robot: int) -> Lanes:
    return lanes_of(scenario.floor, scenario.robots[robot].clearance, scenario.moves)


def _regions(lanes: Lanes, point: complex) -> set[int]:
    return set(lanes.regions[lanes.places_by(point)].tolist())


def _gaps(scenario: Scenario, robot: int) -> list[tuple[Gap, set[int]]]:
    """Each gap that the robot's body would pass and that matters, once, with the regions on its sides."""
    lanes, body = _lanes(scenario, robot), 2 * scenario.robots[robot].model.radius
    refused = [(2 * lanes.walls.distance(point), point, point) for point in lanes.too_tight]
    found: list[tuple[Gap, set[int]]] = []
    for width, *ends in sorted(_necks(scenario.floor, body, 2 * lanes.clearance) + refused, key=lambda neck: neck[0]):
        middle = sum(ends) / 2
        if any(abs(complex(gap.x, gap.y) - middle) < lanes.width for gap, _ in found):
            continue
        sides = [
            place
            for end in set(ends)
            for place in lanes.place_tree.query_ball_point((end.real, end.imag), _SIDES * lanes.width)
            if lanes.walls.clear(end, lanes.point[place], body / 4)
        ]
        if sides and np.isinf(dijkstra(lanes.graph, indices=sides[0], limit=_DETOUR)[sides]).any():
            found.append((Gap(middle.real, middle.imag, width), set(lanes.regions[sides].tolist())))
    return found


def _necks(floor: Floor, least: float, most: float) -> list[tuple[float, complex, complex]]:
    """The width and the two ends of each free space between two wall boxes that are so far apart."""
    boxes = floor.boxes
    found: list[tuple[float, complex, complex]] = []
    for first in range(0, len(boxes), _BLOCK):
        some, others = boxes[first : first + _BLOCK, None], boxes[first:]
        # Along each axis two boxes either overlap from `low` to `high`, or leave the space from `high` to `low`.
        low, high = np.maximum(some[..., :2], others[:, :2]), np.minimum(some[..., 2:], others[:, 2:])
        widths = np.abs(to_complex((low - high).clip(0)))
        near = (widths >= least) & (widths < most)
        low, high, widths = low[near], high[near], widths[near]
        ends = to_complex(floor.to_map(np.where(low < high, [low, high], (low + high) / 2)))
        free = floor.distance(to_rows(ends.mean(0))) > widths / 2 - 1e-6
        found += zip(widths[free].tolist(), *ends[:, free].tolist(), strict=True)
    return found
