"""The side on which two plans pass each other, and what it would cost them to pass on the other."""

from __future__ import annotations

import cmath
from typing import NamedTuple

import numpy as np

from caql_ros.values.group import Group, Outcome
from caql_ros.values.plan import FOR_EVER, Plan, in_slots, slots
from caql_ros.values.search import HORIZON, GivingWay
from caql_ros.world.plane import cross, dot

_TIMES = np.arange(0, HORIZON + 1, in_slots(1))


class Meeting(NamedTuple):
    """How two plans pass each other."""

    place: complex
    offset: complex
    """From the first robot to the second, when they are nearest."""
    keep_right: bool
    oncoming: bool


def meeting(one: Plan, other: Plan) -> Meeting:
    """The nearest approach of two plans."""
    mine, theirs = one.positions(_TIMES), other.positions(_TIMES)
    offsets = theirs - mine
    nearest = int(np.abs(offsets).argmin())
    before, after = max(nearest - 2, 0), min(nearest + 2, len(_TIMES) - 1)
    a, b = mine.item(after) - mine.item(before), theirs.item(after) - theirs.item(before)
    return Meeting(
        place=(mine.item(nearest) + theirs.item(nearest)) / 2,
        offset=offsets.item(nearest),
        keep_right=cross(offsets.item(before), offsets.item(after)) > 0,
        oncoming=0 < nearest < len(_TIMES) - 1 and dot(a, b) < -0.5 * abs(a) * abs(b),
    )


def other_side(group: Group, mover: int, other: int, bound: float) -> Outcome | None:
    """The outcome in which member `mover` passes `other` on its other side, if the two lose no more than `bound`."""
    moved, kept, lanes = group.plans[mover], group.plans[other], group.members[mover].lanes
    met = meeting(moved, kept)
    # The mover's side of the meeting place is barred to it, for two lanes.
    outwards = -cmath.rect(lanes.width, cmath.phase(met.offset))
    bar = [met.place - met.offset / 2 + step * outwards / 2 for step in (1, 2, 3)]
    barred = {point: slots(0, FOR_EVER) for spot in bar for point in lanes.around(spot, 0.9 * lanes.width)}
    leaders = [group.plans[k] for k in group.ahead[mover] - {other}]
    # One that gives way may simply do so on the other side. Otherwise the other robot must make room.
    for gives_way in (True, False) if other in group.ahead[mover] else (False,):
        search = GivingWay(moved.member, [*leaders, kept] if gives_way else leaders, barred=barred)
        if not (found := search.best(moved.cost + bound)):
            continue
        plan, _ = found
        loss = plan.cost - moved.cost
        swapped = Outcome(kept, plan, loss) if gives_way else group.make_room(other, mover, plan, bound)
        if swapped and meeting(swapped.first, swapped.second).keep_right != met.keep_right:
            return swapped
    return None


def bias(*plans: Plan) -> float:
    """The part of these plans' Q that only steers them to the right, and is no time."""
    return sum(plan.member.values.bias(plan.moves) for plan in plans)
