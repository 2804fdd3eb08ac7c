"""Which robots make up a jam. It follows from the shared poses and goals, so each of them finds the same ones."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.sparse.csgraph import dijkstra

from caql_ros.pilot.watch import Watch
from caql_ros.values.lanes import Lanes
from caql_ros.world.plane import to_rows

STANDING = 1.5
"""Seconds without moving after which a robot can be part of a jam."""
_CLOSE = 3.6  # Lanes of driving between two robots that hold each other up: room for two more between them.
_AROUND = 3.5  # m within which a standing robot may have to move for a jam to clear.


def standing_together(
    index: int, watch: Watch, lanes: Lanes, goal: Callable[[int], complex | None]
) -> tuple[list[int], bool]:
    """The jam that robot `index` stands in: robots that stand short of their goals, and any that stand beside them.

    Where all is still, a jam takes in everyone around, and is solved at one go. In traffic most of those would only be
    waiting their turn, and would drive off, so it takes in the close ones alone. The second value says
    whether all is still.
    """
    present = np.flatnonzero(~watch.silent & ~np.isnan(watch.points))
    points, standing = watch.points[present], watch.now - watch.moved[present] >= STANDING
    unfinished = standing & ~watch.resting[present]
    unfinished[unfinished] = [goal(k) is not None for k in present[unfinished].tolist()]
    if not unfinished.any():
        return [], True
    me, places = int(present.searchsorted(index)), lanes.place_tree.query(to_rows(points))[1]
    # To let a robot into a single lane, all that are in it may have to come out, however long it is.
    same_lane = (lanes.single_lane_of[places, None] == lanes.single_lane_of[places]).astype(float)
    around = same_lane @ (np.abs(points[:, None] - points) <= _AROUND) @ same_lane > 0
    members = _linked(me, around, unfinished)
    calm = bool(standing[members].all())
    if not calm:
        places = places[standing]
        close = np.zeros_like(around)
        close[np.ix_(standing, standing)] = np.isfinite(
            dijkstra(lanes.graph, indices=places, limit=_CLOSE * lanes.width)[:, places]
        )
        members = _linked(me, close, unfinished)
    return present[members].tolist(), calm


def _linked(me: int, links: np.ndarray, unfinished: np.ndarray) -> np.ndarray:
    """The unfinished robots that a chain of links joins to this one, and all robots linked to those."""
    core = np.zeros(len(links), bool)
    core[[me] if unfinished[me] else np.flatnonzero(links[me] & unfinished)[:1]] = True
    while True:
        members = np.asarray(links[core].any(0))
        if (core == (members & unfinished)).all():
            return members
        core = members & unfinished
