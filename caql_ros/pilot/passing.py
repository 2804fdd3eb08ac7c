"""Puts a group's near ties to the coordinator, as questions of which side and who goes first."""

from __future__ import annotations

import cmath
import math

import numpy as np

from caql_ros.coordination.encounters import CONTRARY, CUSTOM, Encounter, Encounters, Question
from caql_ros.motion.unicycle import wrap
from caql_ros.values.group import Group, Outcome
from caql_ros.values.plan import FOR_EVER, Member, Plan
from caql_ros.values.sides import Meeting, bias, meeting, other_side
from caql_ros.world.plane import dot

_ABREAST = 2.0  # Lanes. Oncoming robots that pass nearer than this could as well have passed on the other side.
_NEAR = 2.5  # m between oncoming robots, within which one that means to change its lane has begun to.
_TOO_NEAR = 1.0  # m, within which two that are still in one lane have expected different sides.
_MOVING_OVER = math.radians(25)  # Turned further than this, a robot is leaving its lane and not just steering in it.
_MOST_CHARGED = 5.0  # s at most that Q charges two robots for keeping left, and one for changing its plan.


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
            # Two that have stopped face to face are no longer oncoming, and still have a side to settle.
            under_way = self._encounters.under_way(theirs.member.index, Question.SIDE)
            if (met.oncoming or under_way) and abs(met.offset) < _ABREAST * me.lanes.width:
                if mine.conflict(theirs) == FOR_EVER:
                    self._settle_side(k, met)
                return

    def _settle_side(self, k: int, met: Meeting) -> None:
        group, encounters = self._group, self._encounters
        mine, theirs = group.plans[0], group.plans[k]
        encounter = self._meet(Question.SIDE, theirs.member, met.place)
        planned = CUSTOM if met.keep_right else CONTRARY
        ahead, keeps_coming = _in_the_lane(mine, theirs.member, met.keep_right)
        encounter.contested |= ahead < _TOO_NEAR
        gives_in = encounters.runs_out_of_patience(encounter, theirs.member.index, keeps_coming and ahead < _NEAR)
        # A teammate that is known to take the other side will do so whatever that costs, and will not make room.
        insists = encounters.coordinator == "abap" and (gives_in or encounter.own_play == CONTRARY != planned)
        bound = group.epsilon + _MOST_CHARGED * (met.keep_right or insists)
        swapped = other_side(group, k, 0, bound) if insists else other_side(group, 0, k, bound)
        if swapped is None:
            return
        if gives_in:
            encounter.own_play, encounter.contested, encounter.head_on_since = 1 - planned, True, math.inf
        # Q charges for keeping left, which takes no time. So whether the two sides tie is judged without that charge.
        charged = bias(swapped.first, swapped.second) - bias(mine, theirs)
        if swapped.loss - max(charged, 0) > group.epsilon and not insists:
            return
        if encounters.play(encounter, (0.0, swapped.loss) if met.keep_right else (swapped.loss, 0.0)) != planned:
            group.adopt(swapped)

    def _ask(self, question: Question, place: complex, custom: Outcome, contrary: Outcome) -> Outcome:
        me, pair = self._group.members[0], [custom.first.member, custom.second.member]
        encounter = self._meet(question, pair[pair[0] is me], place) if me in pair else None
        return custom if self._encounters.play(encounter, (custom.loss, contrary.loss)) == CUSTOM else contrary

    def _meet(self, question: Question, other: Member, place: complex) -> Encounter:
        me = self._group.members[0]
        points, headings = (me.point, other.point), (me.heading, other.heading)
        return self._encounters.meet(self._now, other.index, question, points, headings, place)


def _in_the_lane(mine: Plan, other: Member, keep_right: bool) -> tuple[float, bool]:
    """How far ahead a robot is in the lane of a plan's first move, and whether it keeps coming.

    It does if it faces this way, and has not turned towards the side on which the two are to pass.
    """
    me, bearing = mine.member, mine.member.lanes.bearing[mine.moves[0]]
    seen = (other.point - me.point) / cmath.rect(1, bearing)
    in_lane = seen.real > 0 and abs(seen.imag) < me.lanes.clearance
    turned_left = wrap(other.heading - bearing + math.pi)
    moving_over = -turned_left if keep_right else turned_left
    return seen.real if in_lane else math.inf, -math.pi / 2 < moving_over < _MOVING_OVER
