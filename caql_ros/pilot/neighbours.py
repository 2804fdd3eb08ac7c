"""Which teammates a robot plans with, and what it expects of each."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.learning.experience import Experience
from caql_ros.pilot.watch import Watch
from caql_ros.values.plan import SLOT, Member, Plan
from caql_ros.values.search import alone
from caql_ros.values.solo import Values, solves_at_a_time
from caql_ros.world.scenario import Scenario

GROUP = 8
"""Robots in a near group at most, the one that plans included."""
_RANGE = 4.0  # m to the side of a robot's route, or behind it, within which a teammate can matter.
_AHEAD = 0.2  # A metre along the route counts as this many to the side, since the robot is going there.
_SLOW_START = 1.5  # s that a robot may take to show that it is setting off.
GIVEN_UP = 12.0
"""Seconds of not setting off after which a teammate is taken for a thing in the way."""
_PATIENCE = 20.0  # s of standing that double the worth of a robot's time, so that none waits for ever.
_QUEUE = 3.0  # Lanes from a goal that another has taken, at which a robot stops and waits its turn.
_ROLLED_ON = 0.1  # m that a robot may have gone since it fell silent.


class Neighbours:
    """Builds the near group of robot `index`."""

    def __init__(self, scenario: Scenario, index: int, watch: Watch, experience: Experience) -> None:
        self._scenario, self._index, self._watch, self._experience = scenario, index, watch, experience
        self._due: dict[int, float] = {}  # When each standing teammate was expected to set off.
        self._values: dict[int, Values] = {}

    def solo_plans(self, last_moves: list[int]) -> list[Plan]:
        """What each would do alone: this robot, then the teammates that are nearest to its way."""
        watch = self._watch
        self._due = {k: due for k, due in self._due.items() if watch.moved.item(k) <= due and not watch.rests(k)}
        stranded = [*np.flatnonzero(watch.silent).tolist(), *(k for k in self._due if self._late(k) > GIVEN_UP)]
        self._experience.set_stranded(
            {k: watch.points.item(k) for k in stranded if k != self._index and not math.isnan(watch.points[k].real)}
        )
        self._experience.refresh(watch.now)
        me = self._member(self._index, self._experience.costs.values(self.goal(self._index)))
        me.intended = last_moves[:2]
        plans, solves = [alone(me)], solves_at_a_time(self._experience.travel)
        for k in self._nearest(plans[0], last_moves):
            costs, goal = self._experience.costs_of(k), self.goal(k)
            # On a large floor, those that there is no time for keep their old values, or join at a later decision.
            solves -= not costs.knows(goal)
            if solves >= 0 or costs.knows(goal):
                self._values[k] = costs.values(goal)
            if k in self._values and self._values[k].goal == goal:
                plans.append(alone(self._member(k, self._values[k])))
        self._values = {plan.member.index: plan.member.values for plan in plans[1:]}
        return plans

    def expect(self, plans: list[Plan]) -> None:
        """Note which teammates should set off now. One that then does not is expected to be as late again."""
        for plan in plans:
            member = plan.member
            if plan.sets_off * SLOT <= member.late + _SLOW_START:
                self._due.setdefault(member.index, self._watch.now)
            elif not member.late and not member.fixed:
                self._due.pop(member.index, None)

    def overdue(self, index: int) -> bool:
        """Whether a robot has failed to set off when it should have."""
        return self._watch.now - self._due.get(index, math.inf) > _SLOW_START

    def queues(self) -> bool:
        """Whether this robot waits for its turn at a goal that another has taken."""
        return self.goal(self._index) != self._watch.goals[self._index]

    def goal(self, index: int) -> complex | None:
        """A robot's goal for now. Where two want the same spot, the further one waits its turn nearby."""
        watch, clearances = self._watch, self._scenario.clearances
        goal = watch.goals[index]
        if goal is None:
            return None
        own = abs(goal - watch.points.item(index))
        if own > _QUEUE * 2 * clearances.item(index):
            return goal
        for k in watch.bound_for(goal, clearances.item(index) + clearances):
            # Distances are compared in whole clearances, so that noise does not make the two change their minds.
            other = abs(watch.goals[k] - watch.points.item(k))  # type: ignore[operator]
            if (other // clearances.item(index), k) < (own // clearances.item(index), index):
                return None
        return goal

    def _late(self, index: int) -> float:
        since = max(self._due.get(index, math.inf), self._watch.stirred.item(index))
        return max(self._watch.now - since - _SLOW_START, 0.0) if index != self._index else 0.0

    def _member(self, index: int, values: Values) -> Member:
        watch, goal = self._watch, values.goal
        silent, late = watch.silent.item(index), self._late(index)
        fixed = silent or late > GIVEN_UP
        rests = goal is None or (watch.rests(index) and watch.stood(index) > _SLOW_START)
        return Member(
            index,
            watch.points.item(index),
            watch.headings.item(index),
            values,
            rolling=watch.rolling.item(index),
            late=late,
            stay=math.inf if rests or fixed else watch.stay,
            fixed=fixed,
            doubt=_ROLLED_ON * silent,
            weight=1.0 if rests else 1 + min(watch.now - watch.stirred.item(index), 5 * _PATIENCE) / _PATIENCE,
        )

    def _nearest(self, solo: Plan, last_moves: list[int]) -> list[int]:
        """The teammates nearest to the way that this robot would take alone, or to the one that it last planned."""
        points, me, lanes = self._watch.points, solo.member, solo.member.lanes
        routes = [[me.point, *(lanes.point[lanes.head[m]] for m in moves)] for moves in (solo.moves, last_moves)]
        ahead = np.array([step * lanes.width * _AHEAD for route in routes for step in range(len(route))])
        remoteness = (np.abs(points[:, None] - np.array(routes[0] + routes[1])) + ahead).min(1)
        remoteness[self._index] = math.inf
        return [k for k in remoteness.argsort()[: GROUP - 1].tolist() if remoteness.item(k) < _RANGE]
