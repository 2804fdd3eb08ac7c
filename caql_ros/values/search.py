"""One robot's best plan: alone, or giving way to others.

Giving way is safe interval path planning (Phillips and Likhachev, 2011): A* over a move and the spell in which the
place at its end is free, with V as the estimate of what is left.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from typing import Any

from caql_ros.values.plan import FOR_EVER, SLOT, Member, Plan, Timetable, earliest, in_slots, slots
from caql_ros.values.solo import ON_THE_SPOT

HORIZON = in_slots(20)
"""Slots that a plan looks ahead: 4 m of driving. It looks further while it is in a single lane."""
_FURTHEST = in_slots(120)  # Even in a single lane. The jam search takes over in one that is longer.
_STATES = 200  # Expanded before a search gives up, which keeps it within a few milliseconds.
_NEAR_MISS = in_slots(1.75)  # Robots that pass one place within this time of each other are too near.
BRUSH = 1.0
"""Seconds that a meeting is expected to cost where there is room to pass: about one change of lane."""


def alone(member: Member) -> Plan:
    """The plan of a robot that meets nobody: at each place, the move with the least Q."""
    values = member.values
    late = in_slots(member.late)
    if member.fixed:
        return Plan(member, [], [], [], 0.0, 0)
    if values.in_last_leg(member.point):
        return Plan(member, [], [], [], member.late + values.finish(member.point, member.heading), late)
    cost, move, turn, share = min(
        (
            (charge + share * values.cost[move] + values.to_go[move], move, turn, share)
            for move, turn, charge, share in member.first_moves
        ),
        default=(math.inf, 0, 0.0, 0.0),
    )
    if cost == math.inf:
        return Plan(member, [], [], [], cost, 0, stranded=True)
    moves, departures = [move], [late + in_slots(turn)]
    arrivals = [departures[0] + in_slots(share * values.seconds[move])]
    while not _beyond_horizon(member, move, arrivals[-1]):
        onward = values.best_onward(move)
        if onward is None:
            return Plan(member, moves, departures, arrivals, member.late + cost, arrivals[-1])
        move, turn, _ = onward
        moves.append(move)
        departures.append(arrivals[-1] + in_slots(turn))
        arrivals.append(departures[-1] + in_slots(values.seconds[move]))
    return Plan(member, moves, departures, arrivals, member.late + cost)


def _beyond_horizon(member: Member, move: int, slot: int) -> bool:
    return slot >= HORIZON and (slot >= _FURTHEST or not member.lanes.in_single_lane[move])


def merged(timetables: Sequence[Timetable]) -> Timetable:
    """One timetable that holds all the slots of several."""
    if len(timetables) == 1:
        return timetables[0]
    whole: Timetable = {}
    for timetable in timetables:
        shared = {
            checkpoint: whole[checkpoint] | timetable[checkpoint] for checkpoint in whole.keys() & timetable.keys()
        }
        whole.update(timetable)
        whole.update(shared)
    return whole


class GivingWay:
    """The search for one robot's best plan that keeps clear of the plans `ahead`, which have the right of way.

    The `others` have not been settled with. Meeting one of them is allowed, and costs what it is expected to.
    """

    def __init__(
        self, member: Member, ahead: Sequence[Plan], others: Sequence[Plan] = (), barred: Timetable | None = None
    ) -> None:
        self._member, lanes = member, member.lanes
        self._busy = merged([plan.cover(lanes) for plan in ahead] + ([barred] if barred else []))
        self._others = others
        self._parked = {checkpoint for checkpoint, when in self._busy.items() if when < 0}
        self._barred: set[int] = set()  # Moves whose way on leads past one of those.
        goal = member.values.goal
        self._busy_start = self._busy_goal = 0
        for plan in ahead:
            self._busy_start |= plan.near(member.point, lanes.clearance)
            if goal is not None:
                there = abs(goal - member.point) < ON_THE_SPOT
                self._busy_goal |= (plan.near if there else plan.bars)(goal, lanes.clearance)
        # Each entry: estimated Q, V, a count that breaks ties, cost so far, and the state.
        self._open: list[tuple[float, float, int, float, Any]] = []
        self._least: dict[tuple[int, int], float] = {}
        self._pushed = 0
        self._bound = math.inf

    def best(self, bound: float = math.inf) -> tuple[Plan, float] | None:
        """The plan, and what its meetings with the others add to its cost; None if the sum would exceed `bound`."""
        member, values = self._member, self._member.values
        lanes, self._bound = member.lanes, bound
        late, until = in_slots(member.late), earliest(self._busy_start)
        if values.in_last_leg(member.point):
            self._finish(None, member.point, member.heading, late, until, member.late)
        for move, turn, charge, share in member.first_moves:
            self._drive(None, move, share, late + in_slots(turn), until, member.late + charge, 0.0)
        for _ in range(_STATES):
            if not self._open:
                break
            estimate, _, _, cost, state = heapq.heappop(self._open)
            parent, move, departure, arrival, until, meetings = state
            if move is None:
                return self._plan(parent, estimate - meetings, departure), meetings
            if cost > self._least[move, until]:
                continue
            place = lanes.head[move]
            if _beyond_horizon(member, move, arrival) and until == FOR_EVER and self._leads_on(move):
                return self._plan(state, estimate - meetings, None), meetings
            if values.goal is None or place in values.exits:
                self._finish(state, lanes.point[place], lanes.bearing[move], arrival, until, cost)
            for onward, turn, charge in values.travel.onward(move):
                if cost + charge + values.cost[onward] + values.to_go[onward] <= bound:
                    self._drive(state, onward, 1.0, arrival + in_slots(turn), until, cost + charge, meetings)
        return None

    def _leads_on(self, move: int) -> bool:
        """Whether the way on from a move passes no robot that is there for good. V does not know of those."""
        values, lanes = self._member.values, self._member.lanes
        if self._busy_goal < 0 and self._member.stay == math.inf:
            return False
        way = [move]
        while self._parked and way[-1] not in self._barred and (onward := values.best_onward(way[-1])):
            if lanes.head[onward[0]] in self._parked:
                self._barred.add(way[-1])
            else:
                way.append(onward[0])
        if way[-1] in self._barred:
            self._barred.update(way)
        return move not in self._barred

    def _drive(self, state: Any, move: int, share: float, ready: int, until: int, cost: float, meetings: float) -> None:
        """Add the earliest arrival by `move` in each free spell of its end, leaving between `ready` and `until`."""
        values = self._member.values
        to_go = values.to_go[move]
        cost += share * values.cost[move]
        if cost + to_go == math.inf:
            return
        lanes, seconds = values.travel.lanes, values.seconds[move]
        duration = round(share * seconds / SLOT)
        to_middle = duration - round(seconds / 2 / SLOT)
        place, middle = lanes.head[move], lanes.middle[move]
        busy = self._busy.get(place, 0)
        departures = ~(busy >> duration) & -1 << ready
        if to_middle > 0:
            head_on = self._busy.get(~move, 0)
            departures &= ~(self._busy.get(middle, 0) >> to_middle | head_on | head_on >> duration)
        while (departure := earliest(departures)) < until:
            arrival = departure + duration
            free_until = min(earliest(busy >> arrival) + arrival, FOR_EVER)
            met = self._meetings(move, arrival) if self._others else 0.0
            total = cost + (departure - ready) * SLOT + met
            if total + to_go <= self._bound and total < self._least.get((move, free_until), math.inf):
                self._least[move, free_until] = total
                self._push(total, to_go, (state, move, departure, arrival, free_until, meetings + met))
            if free_until == FOR_EVER:
                break
            departures &= -1 << free_until - duration

    def _meetings(self, move: int, arrival: int) -> float:
        """The seconds that a move is expected to lose to the others."""
        lanes = self._member.lanes
        place, about_then = lanes.head[move], slots(max(arrival - _NEAR_MISS, 0), arrival + _NEAR_MISS)
        for plan in self._others:
            if plan.member.lanes is lanes and plan.presence.get(place, 0) & about_then:
                head_on = move ^ 1 in plan.moves
                return BRUSH + (lanes.stretch.item(move) / self._member.values.travel.speed / 2 if head_on else 0.0)
        return 0.0

    def _finish(self, state: Any, point: complex, heading: float, now: int, until: int, cost: float) -> None:
        """Add the last leg from a point, at the earliest time from which the robot can stay at its goal."""
        member, values = self._member, self._member.values
        if values.goal is None:
            leaves = now if until == FOR_EVER else FOR_EVER
        elif member.stay == math.inf:
            leaves = max(now, self._busy_goal.bit_length()) if self._busy_goal >= 0 else FOR_EVER
        else:
            leaves = earliest(~self._busy_goal & -1 << now)
        total = cost + (leaves - now) * SLOT + values.finish(point, heading)
        if leaves < until and total <= self._bound:
            self._push(total, 0.0, (state, None, leaves, leaves, FOR_EVER, state[5] if state else 0.0))

    def _push(self, cost: float, to_go: float, state: Any) -> None:
        self._pushed += 1
        # Rounding makes equally good routes tie, so that the one which has got furthest is followed to its end.
        heapq.heappush(self._open, (round(cost + to_go, 4), to_go, self._pushed, cost, state))

    def _plan(self, state: Any, cost: float, leaves: int | None) -> Plan:
        steps = []
        while state:
            steps.append(state)
            state = state[0]
        moves, departures, arrivals = ([step[k] for step in reversed(steps)] for k in (1, 2, 3))
        return Plan(self._member, moves, departures, arrivals, cost, leaves)
