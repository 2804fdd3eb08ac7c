"""One robot's plan for the next seconds, and the timetable by which two plans are compared.

Plans are never sent. Each robot works out its own, and those that it expects of its neighbours.

Time is counted in slots from now. A set of slots is an integer, whose bit t is set if slot t is in it:

    slot     ... 7 6 5 4 3 2 1 0
    0b0011100    0 0 0 1 1 1 0 0      slots 2 to 4
    -1 << 5      1 1 1 0 0 0 0 0      slot 5 and for ever after, since a negative integer has endless ones

So `a & b` is the slots that two sets share, and `a << 3` is the same set three slots later.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from caql_ros.values.lanes import Lanes
from caql_ros.values.solo import Values

SLOT = 0.25
"""Seconds, in which a TurtleBot goes about 5 cm: as fine as late, noisy poses allow."""
FOR_EVER = 10**6
"""A slot that never comes."""
PASSING = 0.94
"""The share of their two clearances that robots plan to keep. It is under 1, so that neighbouring lanes are free."""

_CHANGE_OF_MIND = 1.0  # s charged for leaving a plan, so that a robot does not waver between two that are as good.

Timetable = dict[int, int]
"""A set of slots for each checkpoint, and under the key ~m for move m, which two robots cannot drive head on."""


def slots(first: int, last: int) -> int:
    """The set of slots from `first` to `last`, both included."""
    return -1 << first if last >= FOR_EVER else (2 << last) - (1 << first)


def earliest(some: int) -> int:
    """The first slot of a set."""
    return (some & -some).bit_length() - 1 if some else FOR_EVER


def in_slots(seconds: float) -> int:
    """The nearest whole number of slots."""
    return round(seconds / SLOT)


@dataclass(eq=False)
class Member:
    """One robot of a near group, as the robot that plans sees it."""

    index: int
    point: complex
    heading: float
    values: Values
    rolling: bool = False
    late: float = 0.0
    """Seconds for which it is expected to stand before it does anything."""
    stay: float = math.inf
    """Seconds for which it is expected to stay at its goal."""
    fixed: bool = False
    """It will not move at all."""
    doubt: float = 0.0
    """Metres by which it may be from `point`."""
    weight: float = 1.0
    """How much one second of its time counts."""
    intended: Sequence[int] = ()
    """The first moves of its last plan. A robot knows that of itself alone."""

    @property
    def lanes(self) -> Lanes:
        """The lanes for its size."""
        return self.values.travel.lanes

    @cached_property
    def first_moves(self) -> list[tuple[int, float, float, float]]:
        """The moves that it can join: as `Travel.onward` gives them, and the share of each that is still to drive."""
        lanes, travel, found = self.lanes, self.values.travel, []
        for move in lanes.moves_at(self.point):
            ahead, whole = lanes.point[lanes.head[move]] - self.point, lanes.vectors.item(move)
            if (ahead / whole).real > 0:
                turn, charge = travel.turn(lanes.bearing[move] - self.heading, self.rolling)
                charge += _CHANGE_OF_MIND * bool(self.intended and move not in self.intended)
                found.append((move, turn, charge, abs(ahead / whole)))
        return found


@dataclass(eq=False)
class Plan:
    """A robot stands, drives `moves`, and then either drives its last leg and stays, or passes beyond the horizon."""

    member: Member
    moves: list[int]
    departures: list[int]
    """The slot in which each move begins; the first, from where the robot stands."""
    arrivals: list[int]
    cost: float
    """Q: seconds to the goal, with all waits, and with V for what lies beyond the horizon."""
    leaves: int | None = None
    """The slot in which the last leg begins, if that is within the horizon."""
    stranded: bool = False
    """No way leads to its goal, so it stays where it is."""
    _covers: dict[Lanes, Timetable] = field(default_factory=dict, repr=False)

    @property
    def sets_off(self) -> int:
        """The slot in which it leaves where it stands."""
        if self.moves:
            return self.departures[0]
        return self.leaves if self.leaves is not None and self.end != self.member.point else FOR_EVER

    @cached_property
    def last_place(self) -> complex:
        """Where its moves end."""
        lanes = self.member.lanes
        return lanes.point[lanes.head[self.moves[-1]]] if self.moves else self.member.point

    @cached_property
    def end(self) -> complex:
        """Where it is at the end of the plan."""
        goal = self.member.values.goal
        return self.last_place if goal is None or self.leaves is None or self.member.fixed or self.stranded else goal

    @cached_property
    def visits(self) -> Timetable:
        """When its centre is at each checkpoint of its own lanes."""
        lanes, visits = self.member.lanes, dict[int, int]()
        untils = [*self.departures[1:], self.leaves or 0]
        for move, departure, arrival, until in zip(self.moves, self.departures, self.arrivals, untils, strict=False):
            middle, place = lanes.middle[move], lanes.head[move]
            at_middle = arrival - in_slots(self.member.values.seconds[move] / 2)
            if at_middle > departure:
                visits[middle] = visits.get(middle, 0) | 1 << at_middle
                visits[~move] = visits.get(~move, 0) | slots(departure, arrival)
            visits[place] = visits.get(place, 0) | slots(arrival, max(arrival, until))
        return visits

    @cached_property
    def presence(self) -> Timetable:
        """`visits`, and when it stands near a checkpoint at its end."""
        if self.leaves is None:
            return self.visits
        lanes = self.member.lanes
        return self.visits | dict.fromkeys(lanes.around(self.end, 2 * PASSING * lanes.clearance), self._staying)

    def cover(self, lanes: Lanes) -> Timetable:
        """When it is too near each checkpoint of `lanes` for another robot to be there."""
        if lanes not in self._covers:
            self._covers[lanes] = self._cover(lanes)
        return self._covers[lanes]

    def near(self, point: complex, clearance: float) -> int:
        """The slots in which it is too near a point, which need not be a checkpoint, for another robot to be there."""
        found, apart = self._passes(point, clearance), PASSING * (clearance + self.member.lanes.clearance)
        if self.leaves is not None and abs(self.end - point) < apart and self.end != self.member.point:
            found |= self._staying
        return found

    def bars(self, point: complex, clearance: float) -> int:
        """The slots in which another robot cannot come to a point: `near`, and while it stands beside it at first."""
        beside = abs(self.member.point - point) < PASSING * (clearance + self.member.lanes.clearance)
        return self.near(point, clearance) | (slots(0, self.sets_off) if beside else 0)

    def conflict(self, other: Plan) -> int:
        """The first slot in which the two robots would be too near each other; `FOR_EVER` if there is none."""
        visits, cover = other.visits, self.cover(other.member.lanes)
        shared = 0
        for checkpoint in visits.keys() & cover.keys():
            shared |= visits[checkpoint] & cover[checkpoint]
        # Where the other stands, at its start and at its end, it need not be on a checkpoint.
        for point, standing in other._standing:
            shared |= standing & self._passes(point, other.member.lanes.clearance + other.member.doubt)
        return earliest(shared)

    def positions(self, times: np.ndarray) -> np.ndarray:
        """Where it is in these slots."""
        lanes, here = self.member.lanes, self.member.point
        when, where = [0], [here]
        for move, departure, arrival in zip(self.moves, self.departures, self.arrivals, strict=True):
            when += [departure, arrival]
            where += [where[-1], lanes.point[lanes.head[move]]]
        if self.leaves is not None:
            when += [self.leaves, self.leaves + self._last_leg]
            where += [where[-1], self.end]
        return np.interp(times, when, where)

    def delayed(self, wait: int) -> Plan:
        """The same plan, begun so many slots later."""
        departures, arrivals = ([slot + wait for slot in times] for times in (self.departures, self.arrivals))
        leaves = None if self.leaves is None else self.leaves + wait
        return Plan(self.member, self.moves, departures, arrivals, self.cost + wait * SLOT, leaves)

    def _passes(self, point: complex, clearance: float) -> int:
        """The slots in which it drives too near a point."""
        member, visits = self.member, self.visits
        # Robots that are already too near each other are in the way only if they come nearer still.
        apart = min(PASSING * (clearance + member.lanes.clearance), abs(point - member.point))
        found = 0
        for checkpoint in member.lanes.around(point, apart):
            found |= visits.get(checkpoint, 0)
        # It is near from half way between the checkpoint before and this one, and likewise after.
        return found | found << 1 | found << 2 | found >> 1 | found >> 2

    @cached_property
    def _standing(self) -> list[tuple[complex, int]]:
        start = [(self.member.point, slots(0, self.sets_off))]
        return start if self.leaves is None else [*start, (self.end, self._staying)]

    @property
    def _last_leg(self) -> int:
        return in_slots(abs(self.end - self.last_place) / self.member.values.travel.speed)

    @property
    def _staying(self) -> int:
        """The slots in which it is on its last leg or at its end."""
        assert self.leaves is not None
        stay = math.inf if self.stranded else self.member.stay
        return slots(self.leaves, FOR_EVER if stay == math.inf else self.leaves + self._last_leg + in_slots(stay))

    def _cover(self, lanes: Lanes) -> Timetable:
        member = self.member
        own, seconds = member.lanes, member.values.seconds
        apart = PASSING * (lanes.clearance + own.clearance)
        stands = self.departures[0] if self.moves else self.leaves
        cover = dict.fromkeys(lanes.around(member.point, apart + member.doubt), slots(0, stands or 0))
        get = cover.get
        untils = [*self.departures[1:], self.leaves or 0]
        for move, departure, arrival, until in zip(self.moves, self.departures, self.arrivals, untils, strict=False):
            duration = max(in_slots(seconds[move]), 1)
            passing, at_end = _sweep(own, move, duration, lanes)
            begun = arrival - duration
            if begun >= departure:
                for checkpoint, when in passing:
                    cover[checkpoint] = get(checkpoint, 0) | when << begun
            else:  # The robot is part of the way along its first move.
                for checkpoint, when in passing:
                    cover[checkpoint] = get(checkpoint, 0) | when >> departure - begun << departure
            if lanes is own and ~move in self.visits:
                cover[~(move ^ 1)] = self.visits[~move]
            if until > arrival:
                waiting = slots(arrival, until)
                for checkpoint in at_end:
                    cover[checkpoint] |= waiting
        if self.leaves is not None:
            staying = self._staying
            for checkpoint in lanes.around(self.end, apart + member.doubt):
                cover[checkpoint] = get(checkpoint, 0) | staying
        return cover


@lru_cache(maxsize=16_384)
def _sweep(own: Lanes, move: int, duration: int, lanes: Lanes) -> tuple[list[tuple[int, int]], list[int]]:
    """The checkpoints of `lanes` that a move of `duration` slots covers: each with its slots, and those at its end."""
    apart = PASSING * (lanes.clearance + own.clearance)
    tail, along = own.point[own.tail[move]], own.vectors.item(move)
    passing, at_end = [], []
    for checkpoint in lanes.checkpoint_tree.query_ball_point((tail.real, tail.imag), apart + abs(along)):
        offset = (lanes.point[checkpoint] - tail) / along  # In lengths of the move: ahead, and to the side.
        half = math.sqrt(max((apart / abs(along)) ** 2 - offset.imag**2, 0))
        first, last = max(offset.real - half, 0), min(offset.real + half, 1)
        if first < last:
            passing.append((checkpoint, slots(math.floor(first * duration), math.ceil(last * duration))))
            if last == 1:
                at_end.append(checkpoint)
    return passing, at_end
