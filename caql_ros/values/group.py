"""Q of a near group: who gives way to whom, and what that costs.

Each robot starts from the plans that the group's members would follow alone, and settles their conflicts in the order
in which they would happen. A conflict is a game of two with two good outcomes: one robot gives way, or the other does.
Both are planned, a coordinator picks one, and the robots keep that order from then on. This is priority-based search
(Ma, Harabor, Stuckey, Li and Koenig, 2019) without going back. Only the conflicts that bear on the planning robot are
settled, and no more than a fixed number, so its work does not grow with the team.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from caql_ros.values.plan import FOR_EVER, PASSING, Plan, in_slots
from caql_ros.values.search import GivingWay
from caql_ros.world.plane import dot

_CONFLICTS = 10  # Settled in one decision. Later ones are settled when they are nearer.
_PROMPTLY = in_slots(4)  # Waiting this long for a robot ahead costs less than it would to have it step aside.
_HEAD_STARTS = (0, in_slots(2.5), in_slots(10))
"""Slots for which the robot with the right of way may wait: none, for the other to turn round, or to come out first."""


class Outcome(NamedTuple):
    """One way to settle a conflict."""

    first: Plan
    """The plan of the robot that has the right of way."""
    second: Plan
    loss: float
    """Seconds that the two lose by it, each robot's weighted."""


Chooser = Callable[[Outcome, Outcome, int], Outcome]
"""Picks one of two outcomes of a conflict that would happen in this slot."""


class Group:
    """The plans of a near group. Member 0 is the robot that plans."""

    def __init__(self, solo_plans: Sequence[Plan], epsilon: float) -> None:
        self.plans, self.epsilon = list(solo_plans), epsilon
        self.members = [plan.member for plan in solo_plans]
        self.solo = [plan.cost for plan in self.plans]
        """Each member's seconds to go, if it were alone."""
        self.ahead: list[set[int]] = [set() for _ in solo_plans]
        """For each member, those that it gives way to, directly or through another."""
        self.deadlock = FOR_EVER
        """The first slot of a conflict of member 0 in which neither robot can give way."""
        self._conflicts: dict[tuple[int, int], int] = {}

    @property
    def involved(self) -> set[int]:
        """The members that member 0 gives way to, that give way to it, or that it is still in conflict with."""
        conflicts = {k for pair, slot in self._conflicts.items() if 0 in pair and slot < FOR_EVER for k in pair}
        return (self.ahead[0] | {k for k, ahead in enumerate(self.ahead) if 0 in ahead} | conflicts) - {0}

    @property
    def held_up(self) -> int:
        """The slot in which member 0 would come to a place that a robot stands by now, and has not begun to leave."""
        plan = self.plans[0]
        lanes = plan.member.lanes
        for move, arrival in zip(plan.moves[:2], plan.arrivals, strict=False):
            place = lanes.point[lanes.head[move]]
            for other in self.members[1:]:
                gap = abs(other.point - place)
                if not other.rolling and gap < min(
                    PASSING * (lanes.clearance + other.lanes.clearance), abs(other.point - plan.member.point)
                ):
                    return max(arrival, 1)
        return FOR_EVER

    def settle(self, choose: Chooser) -> None:
        """Settle the conflicts that bear on member 0's plan."""
        given_up: set[tuple[int, int]] = set()
        for _ in range(_CONFLICTS):
            conflict = self._next_conflict(given_up)
            if conflict is None:
                return
            slot, a, b = conflict
            outcomes = self._outcomes(a, b)
            if not outcomes and (a in self.ahead[b] or b in self.ahead[a]):
                # An order that they took on earlier cannot be kept, so it is open again.
                self.ahead[a].discard(b)
                self.ahead[b].discard(a)
                outcomes = self._outcomes(a, b)
            if outcomes:
                self.adopt(outcomes[0] if len(outcomes) == 1 else choose(outcomes[0], outcomes[1], slot))
            else:
                given_up.add((a, b))
                if a == 0:
                    self.deadlock = min(self.deadlock, slot)

    def adopt(self, outcome: Outcome) -> None:
        """Let two members follow an outcome."""
        first, second = (self.members.index(plan.member) for plan in outcome[:2])
        for k, ahead in enumerate(self.ahead):
            if k == second or second in ahead:
                ahead |= (self.ahead[first] | {first}) - {k}
        for k, plan in ((first, outcome.first), (second, outcome.second)):
            if plan is not self.plans[k]:
                self.plans[k] = plan
                self._conflicts = {pair: slot for pair, slot in self._conflicts.items() if k not in pair}
        # A search keeps its own checkpoints clear. What the other's may still touch between them is left to the guard.
        for k in self.ahead[second]:
            self._conflicts[min(k, second), max(k, second)] = FOR_EVER

    def give_way(self, second: int, first: int, bound: float = math.inf) -> Outcome | None:
        """The outcome in which `second` gives way to `first`.

        None if they have taken on the other order, or if there is none that loses less than `bound`.
        """
        return None if second in self.ahead[first] else self.make_room(second, first, self.plans[first], bound)

    def make_room(self, second: int, first: int, plan: Plan, bound: float) -> Outcome | None:
        """The outcome in which `first` follows `plan` and `second` keeps clear of it, if it loses less than `bound`."""
        member, present = self.members[second], self.plans[first]
        if member.fixed or self.plans[second].stranded:
            return None
        ahead = (self.ahead[second] | self.ahead[first]) - {first, second}
        others = [other for k, other in enumerate(self.plans) if k not in ahead and k not in (first, second)]
        must_clear_off = plan.near(member.point, member.lanes.clearance)
        for wait in _HEAD_STARTS if must_clear_off else (0,):
            leader = plan.delayed(wait) if wait else plan
            loss = 0.0 if leader is present else (leader.cost - present.cost) * plan.member.weight
            if loss > bound:
                break
            search = GivingWay(member, [leader, *(self.plans[k] for k in ahead)], others)
            if found := search.best(self.plans[second].cost + (bound - loss) / member.weight):
                yielded, meetings = found
                return Outcome(
                    leader, yielded, loss + (yielded.cost + meetings - self.plans[second].cost) * member.weight
                )
        return None

    def _outcomes(self, a: int, b: int) -> list[Outcome]:
        """The outcomes of a conflict that are within ε of the best."""
        # The robot that comes later mostly loses less by giving way, and its loss bounds the other's search.
        if self._follows(b, a) or (not self._follows(a, b) and self._comes_later(b, a)):
            a, b = b, a
        one = self.give_way(a, b)
        if one and self._follows(a, b):
            return [one]
        other = self.give_way(b, a, bound=one.loss + self.epsilon if one else math.inf)
        found = [outcome for outcome in (one, other) if outcome]
        return [outcome for outcome in found if outcome.loss <= min(o.loss for o in found) + self.epsilon]

    def _follows(self, a: int, b: int) -> bool:
        """Whether `b` is on `a`'s way and about to drive on along it, so that there is nothing to choose."""
        follower, leader = self.plans[a], self.plans[b]
        if leader.sets_off > _PROMPTLY or (leader.leaves is not None and leader.leaves < _PROMPTLY):
            return False
        behind = follower.near(leader.member.point, leader.member.lanes.clearance)
        return (
            bool(behind)
            and not leader.near(follower.member.point, follower.member.lanes.clearance)
            and not self._opposed(follower, leader)
        )

    def _comes_later(self, a: int, b: int) -> bool:
        slot = self._conflicts[min(a, b), max(a, b)]
        (before, at), (other_before, other_at) = (
            self.plans[k].positions(np.array([slot - 2, slot + 2])) for k in (a, b)
        )
        return dot(at - before, other_at - before) > dot(other_at - other_before, at - other_before)

    def _next_conflict(self, given_up: set[tuple[int, int]]) -> tuple[int, int, int] | None:
        """The earliest conflict of member 0, of those that it gives way to, or of those in conflict with them."""
        mine = {0} | self.ahead[0]
        conflicts = self._conflicts_of(mine, given_up)
        if conflicts:
            conflicts += self._conflicts_of({k for _, a, b in conflicts for k in (a, b)} - mine, given_up)
        return min(conflicts, default=None)

    def _conflicts_of(self, some: set[int], given_up: set[tuple[int, int]]) -> list[tuple[int, int, int]]:
        found = []
        for k, other in itertools.product(some, range(len(self.plans))):
            pair = (k, other) if k < other else (other, k)
            if k != other and pair not in given_up:
                if pair not in self._conflicts:
                    self._conflicts[pair] = self.plans[k].conflict(self.plans[other])
                if self._conflicts[pair] < FOR_EVER:
                    found.append((self._conflicts[pair], *pair))
        return found

    @staticmethod
    def _opposed(one: Plan, other: Plan) -> bool:
        """Whether the two go opposite ways along some link."""
        return one.member.lanes is other.member.lanes and not {move ^ 1 for move in one.moves}.isdisjoint(other.moves)
