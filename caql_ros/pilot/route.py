"""The part of a plan that a robot drives now: as far as its first stop."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from caql_ros.values.plan import SLOT, Plan, in_slots
from caql_ros.world.plane import dot

_SHORT_WAIT = in_slots(0.5)  # A planned wait up to this long is left to the guard, which slows without stopping.
_TURNS_BACK = math.cos(math.radians(120))  # A sharper turn cannot be rounded.


class Route(NamedTuple):
    """What the follower is given."""

    points: list[complex]
    face: float | None = None
    """How to stand at the end: towards the next move, which saves time and shows teammates what to expect."""
    obstructed: int | None = None
    """The move that it ends before, if something stands on that."""


def first_run(plan: Plan, until: int, obstructed: Callable[[int], object], goal_heading: float | None) -> Route:
    """The route to the plan's first stop, or to the last place that it reaches before the slot `until`."""
    me, lanes = plan.member, plan.member.lanes
    points: list[complex] = []
    heading, now = me.heading, 0
    for move, departure, arrival in zip(plan.moves, plan.departures, plan.arrivals, strict=True):
        if obstructed(move):
            return Route(points, None, move)
        angle = lanes.bearing[move] - heading
        wait = departure - now - me.values.travel.turn(angle, me.rolling or bool(points))[0] / SLOT
        if wait > _SHORT_WAIT or (points and math.cos(angle) < _TURNS_BACK) or arrival >= until:
            return Route(points, lanes.bearing[move])
        points = (points or [lanes.point[lanes.tail[move]]]) + [lanes.point[lanes.head[move]]]
        heading, now = lanes.bearing[move], arrival
    goal = me.values.goal
    if goal is None or plan.stranded or plan.leaves is None or plan.leaves - now > _SHORT_WAIT:
        return Route(points)
    if len(points) > 1 and dot(goal - points[-1], points[-1] - points[-2]) < 0:
        points.pop()  # The goal is beside the last move, and not beyond it.
    return Route([*(points or [me.point]), goal], goal_heading)
