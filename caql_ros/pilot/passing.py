"""Puts a group's near ties to the coordinator, as questions of which side and who goes first."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import numpy as np

from caql_ros.coordination.encounters import CONTRARY, CUSTOM, Encounter, Encounters, Question
from caql_ros.values.group import Group, Outcome
from caql_ros.values.plan import FOR_EVER, Member, Plan, in_slots, slots
from caql_ros.values.search import HORIZON, GivingWay
from caql_ros.world.plane import cross, dot

_TIMES = np.arange(0, HORIZON + 1, in_slots(1))
_ABREAST = 2.0  # Lanes. Oncoming robots that pass nearer than this could as well have passed on the other side.
_NEAR = 2.5  # m between oncoming robots, within which one that means to change its lane has begun to.
_TOO_NEAR = 1.0  # m, within which two that are still in one lane have expected different sides.
_CUSTOMS_WORTH = 5.0  # s at most that Q charges two robots for keeping left, and one for changing its plan.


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
                if mine.conflict(theirs) == FOR_EVER:
                    self._settle_side(k, met)
                return

    def _settle_side(self, k: int, met: Meeting) -> None:
        group, encounters = self._group, self._encounters
        mine, theirs = group.plans[0], group.plans[k]
        encounter = self._meet(Question.SIDE, theirs.member, met.place)
        planned = CUSTOM if met.keep_right else CONTRARY
        ahead, head_on = _in_the_lane(mine, theirs.member)
        encounter.contested |= ahead < _TOO_NEAR
        gives_in = encounters.runs_out_of_patience(encounter, theirs.member.index, head_on and ahead < _NEAR)
        # Q charges for keeping left, as it expects teammates to keep right. That is no loss beside one that does not.
        knows_better = encounters.coordinator == "abap" and (gives_in or encounter.own_play == CONTRARY != planned)
        swapped = self._other_side(k, met, group.epsilon + knows_better * _CUSTOMS_WORTH)
        if swapped is None:
            return
        if gives_in:
            encounter.own_play, encounter.contested, encounter.head_on_since = 1 - planned, True, math.inf
        if encounters.play(encounter, (0.0, swapped.loss) if met.keep_right else (swapped.loss, 0.0)) != planned:
            group.adopt(swapped)

    def _other_side(self, k: int, met: Meeting, bound: float) -> Outcome | None:
        """The outcome in which the two pass on the other side, if it loses no more than `bound`."""
        group = self._group
        mine, theirs, lanes = group.plans[0], group.plans[k], group.members[0].lanes
        own_side = -cmath.rect(lanes.width, cmath.phase(met.offset))
        # This robot's side of the meeting place is barred to it, for two lanes.
        bar = [met.place - met.offset / 2 + step * own_side / 2 for step in range(1, 4)]
        barred = {point: slots(0, FOR_EVER) for spot in bar for point in lanes.around(spot, 0.9 * lanes.width)}
        my_leaders, their_leaders = ([group.plans[j] for j in group.ahead[own] - {0, k}] for own in (0, k))
        # One that gives way may simply do so on the other side. Otherwise the other robot must make room.
        for gives_way in (True, False) if k in group.ahead[0] else (False,):
            leaders = [*my_leaders, theirs] if gives_way else my_leaders
            if not (found := GivingWay(mine.member, leaders, barred=barred).best(mine.cost + bound)):
                continue
            plan, loss = found[0], found[0].cost - mine.cost
            if gives_way:
                swapped = Outcome(theirs, plan, loss)
            elif found := GivingWay(theirs.member, [*their_leaders, plan]).best(theirs.cost + bound - loss):
                swapped = Outcome(plan, found[0], loss + found[0].cost - theirs.cost)
            else:
                continue
            if meeting(swapped.first, swapped.second).keep_right != met.keep_right:
                return swapped
        return None

    def _ask(self, question: Question, place: complex, custom: Outcome, contrary: Outcome) -> Outcome:
        me, pair = self._group.members[0], [custom.first.member, custom.second.member]
        encounter = self._meet(question, pair[pair[0] is me], place) if me in pair else None
        return custom if self._encounters.play(encounter, (custom.loss, contrary.loss)) == CUSTOM else contrary

    def _meet(self, question: Question, other: Member, place: complex) -> Encounter:
        me = self._group.members[0]
        points, headings = (me.point, other.point), (me.heading, other.heading)
        return self._encounters.meet(self._now, other.index, question, points, headings, place)


def _in_the_lane(mine: Plan, other: Member) -> tuple[float, bool]:
    """How far ahead a robot is in the lane of a plan's first move, and whether it drives straight against that."""
    me, bearing = mine.member, mine.member.lanes.bearing[mine.moves[0]]
    seen = (other.point - me.point) / cmath.rect(1, bearing)
    in_lane = seen.real > 0 and abs(seen.imag) < me.lanes.clearance
    return seen.real if in_lane else math.inf, math.cos(other.heading - bearing) < -0.9
