"""Puts a group's near ties to the coordinator, as questions of which side and who goes first."""

from __future__ import annotations

import cmath
from typing import NamedTuple

import numpy as np

from caql_ros.coordination.encounters import CUSTOM, Encounters, Question
from caql_ros.values.group import Group, Outcome
from caql_ros.values.plan import FOR_EVER, Plan, in_slots, slots
from caql_ros.values.search import HORIZON, GivingWay
from caql_ros.world.plane import cross, dot

_TIMES = np.arange(0, HORIZON + 1, in_slots(1))
_ABREAST = 2.0  # Lanes. Oncoming robots that pass nearer than this could as well have passed on the other side.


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


class Passing:
    """The choices of one decision."""

    def __init__(self, now: float, group: Group, encounters: Encounters) -> None:
        self._now, self._group, self._encounters = now, group, encounters

    def choose(self, one: Outcome, other: Outcome, slot: int) -> Outcome:
        """One of two ε-optimal outcomes of a conflict that would happen in `slot`."""
        first, second = meeting(one.first, one.second), meeting(other.first, other.second)
        if first.oncoming and second.oncoming and first.keep_right != second.keep_right:
            return self._ask(Question.SIDE, first.place, *((one, other) if first.keep_right else (other, one)))
        place = sum(outcome.first.positions(np.array([slot])).item() for outcome in (one, other)) / 2
        senior = one.first.member.index < other.first.member.index
        return self._ask(Question.ORDER, place, *((one, other) if senior else (other, one)))

    def choose_side(self) -> None:
        """Settle the side of the nearest oncoming robot, where the plans already happen to pass each other.

        The other robot may see the tie between the two sides broken the other way, so it is a question all the same.
        """
        group = self._group
        mine = group.plans[0]
        me = mine.member
        for k, theirs in enumerate(group.plans):
            towards = theirs.member.point - me.point
            if not (k and mine.moves and theirs.moves) or dot(theirs.last_place - theirs.member.point, towards) >= 0:
                continue
            met = meeting(mine, theirs)
            if met.oncoming and abs(met.offset) < _ABREAST * me.lanes.width:
                if mine.conflict(theirs) == FOR_EVER and (swapped := self._other_side(k, met)):
                    present = Outcome(mine, theirs, 0.0)
                    custom, contrary = (present, swapped) if met.keep_right else (swapped, present)
                    if self._ask(Question.SIDE, met.place, custom, contrary) is swapped:
                        group.adopt(swapped)
                return

    def _other_side(self, k: int, met: Meeting) -> Outcome | None:
        """The outcome in which the two pass on the other side, if it is ε-optimal."""
        group = self._group
        mine, lanes = group.plans[0], group.members[0].lanes
        own_side = -cmath.rect(lanes.width, cmath.phase(met.offset))
        # This robot's side of the meeting place is barred to it, for two lanes.
        bar = [met.place - met.offset / 2 + step * own_side / 2 for step in range(1, 4)]
        barred = {point: slots(0, FOR_EVER) for spot in bar for point in lanes.around(spot, 0.9 * lanes.width)}
        # It keeps clear of those that it gives way to. If the other robot is not among them, that one makes room.
        ahead = [group.plans[j] for j in group.ahead[0]]
        if not (found := GivingWay(mine.member, ahead, barred=barred).best(mine.cost + group.epsilon)):
            return None
        if k in group.ahead[0]:
            swapped: Outcome | None = Outcome(group.plans[k], found[0], found[0].cost - mine.cost)
        else:
            swapped = group.give_way(k, 0, found[0], group.epsilon)
        return swapped if swapped and meeting(*swapped[:2]).keep_right != met.keep_right else None

    def _ask(self, question: Question, place: complex, custom: Outcome, contrary: Outcome) -> Outcome:
        me, convention = self._group.members[0], CUSTOM  # Two other robots are expected to keep to the custom.
        pair = [custom.first.member, custom.second.member]
        if me in pair:
            other = pair[pair[0] is me]
            points, headings = (me.point, other.point), (me.heading, other.heading)
            convention = self._encounters.convention(self._now, other.index, question, points, headings, place)
        return custom if self._encounters.play(convention, (custom.loss, contrary.loss)) == CUSTOM else contrary
