"""The default way to pick moves: Q in seconds for the near group, ABAP for its near ties, and a search for jams."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.coordination.encounters import Encounters
from caql_ros.learning.blockages import LONG_STAY
from caql_ros.learning.experience import CLOSED, Experience
from caql_ros.motion.follower import FACING, Follower
from caql_ros.motion.own_pose import OwnPose
from caql_ros.motion.teammates import Teammates
from caql_ros.motion.unicycle import wrap
from caql_ros.pilot.jam_clearing import QUIET, JamClearing
from caql_ros.pilot.neighbours import Neighbours
from caql_ros.pilot.passing import Passing
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.pilot.watch import Watch
from caql_ros.values.group import Group
from caql_ros.values.plan import SLOT, Plan, in_slots
from caql_ros.world.plane import dot
from caql_ros.world.scenario import Scenario

_WATCH_EVERY = 0.2  # s
_DECIDE_EVERY = 0.4  # s, in which a TurtleBot goes a fifth of a move.
EPSILON = 1.5
"""Seconds within which two outcomes are near ties. Two robots' views of one loss differ by up to about half of that."""
_SHORT_WAIT = in_slots(0.5)  # A planned wait up to this long is left to the guard, which slows without stopping.
_DEADLOCK_NEAR = in_slots(3)  # A robot is stuck when a conflict in which neither can give way is this near.
_NO_PROGRESS = 10.0  # s in which none of the robots involved got nearer its goal than ever, after which they stop.
_GAIN = 1.0  # s nearer to a goal that count as progress: more than the noise of a view.
_HOPELESS = 20.0  # s of standing before something with no way round it, after which the robot says so.


class Navigator:
    """Decides for robot `index`, and hands the follower its route."""

    def __init__(
        self,
        scenario: Scenario,
        index: int,
        follower: Follower,
        learn: bool,
        coordinator: str,
        rng: np.random.Generator,
    ) -> None:
        self._scenario, self._index, self._follower = scenario, index, follower
        self.watch = watch = Watch(len(scenario.robots), scenario.goal_tolerance)
        self.experience = Experience(scenario, index, learn)
        self.encounters = Encounters(index, coordinator, rng)
        self._neighbours = Neighbours(scenario, index, watch, self.experience)
        self._jam = JamClearing(scenario, index, watch, self.experience, self._neighbours.goal)
        self.goal_heading: float | None = None
        self.activity, self.reason = Activity.IDLE, ""
        self._next_watch = self._next_decision = -math.inf
        self._planned: list[int] = []
        self._records: dict[int, tuple[float, float]] = {}  # For each robot, its least seconds to go yet, and when.
        self._measured_by = self.experience.costs
        self._stopped_until = -math.inf

    def steer(self, now: float, own: OwnPose, team: Teammates, goals: np.ndarray) -> None:
        """One tick."""
        if changed := self.watch.read_goals(now, goals):
            self._jam.goals_changed(changed)
            for k in changed:
                self._records.pop(k, None)
            if self._index in changed:
                self.experience.begin_trip(now)
                self._next_decision = self._stopped_until = -math.inf
                self.activity, self._planned = Activity.DRIVING, []
        if now >= self._next_watch or now >= self._next_decision:
            self._look(now, own, team)
        if self._jam.active:
            self._follower.follow(*self._jam.tick(now, team.points))
            if self._jam.has_steps or not self.watch.rests(self._index):
                self.activity, self.reason = Activity.JAM, ""
            self._next_decision, self._stopped_until, self._records = now + _WATCH_EVERY, -math.inf, {}
        elif now >= self._next_decision:
            self._next_decision = now + _DECIDE_EVERY - 1e-6
            self._decide(now, own)

    def status(self, own: OwnPose) -> PilotStatus:
        """What it is doing."""
        route = self._follower.route
        driving = len(route) > 1 and own.velocity[0] > 0
        move = self.experience.travel.lanes.name(route[1] - route[0]) if driving else "wait"
        # A robot has not arrived until it has also stopped, and turned to face as its goal asks.
        turned = self.goal_heading is None or abs(wrap(self.goal_heading - own.heading)) < 2 * FACING
        settling = self.activity == Activity.ARRIVED and (driving or not turned)
        return PilotStatus(
            Activity.DRIVING if settling else self.activity,
            self.reason,
            move,
            tuple((p.real, p.imag) for p in route[1:]),
        )

    def _look(self, now: float, own: OwnPose, team: Teammates) -> None:
        watch, experience = self.watch, self.experience
        seconds, self._next_watch = min(now - watch.now, 2 * _WATCH_EVERY), now + _WATCH_EVERY - 1e-6
        watch.update(now, team)
        if experience.learn:
            experience.changed |= experience.slow_floor.observe(own.point, own.heading, own.reckoned)
            experience.traffic.observe(watch.points, seconds)
        self.encounters.observe(now, watch.points)

    def _decide(self, now: float, own: OwnPose) -> None:
        members = self._neighbours.members(self._planned)
        group = Group(members, self._scenario.abap.get("epsilon", EPSILON))
        if len(members) > 1:
            passing = Passing(now, group, self.encounters)
            group.settle(passing.choose)
            passing.choose_side()
        self._neighbours.expect(group.plans)
        plan = group.plans[0]
        self._planned = plan.moves
        progressing = self._progressing(now, group)
        if not progressing and now > self._stopped_until:
            self._stopped_until = now + 3 * QUIET  # Time for the others to stop too, and for the jam to be noticed.
            self._records = {}
        stuck = now < self._stopped_until or group.deadlock <= _DEADLOCK_NEAR
        self._drive(plan, own, 0 if now < self._stopped_until else min(group.deadlock, group.held_up))
        if self.activity not in (Activity.BLOCKED, Activity.NO_WAY):
            self._jam.notice(lambda k: self._neighbours.overdue(k) or (stuck and k == self._index))
        if self._jam.no_way and self.activity not in (Activity.ARRIVED, Activity.IDLE):
            self.activity, self.reason = Activity.NO_WAY, self._jam.no_way

    def _progressing(self, now: float, group: Group) -> bool:
        """Whether this robot, or one that it is involved with, has lately been nearer to its goal than ever before."""
        involved = group.involved
        before, self._records = self._records, {}
        for member, to_go in zip(group.members, group.solo, strict=True):
            least, when = before.get(member.index, (math.inf, now))
            if self.experience.costs is not self._measured_by:  # Seconds by other costs cannot be compared.
                least = to_go
            self._records[member.index] = (to_go, now) if to_go < least - _GAIN else (least, when)
        self._measured_by = self.experience.costs
        if not involved:
            self._records[self._index] = group.solo[0], now
        return any(now - self._records[group.members[k].index][1] < _NO_PROGRESS for k in {0} | involved)

    def _drive(self, plan: Plan, own: OwnPose, until: int) -> None:
        """Hand the follower the plan, as far as its first stop or the last place before the slot `until`."""
        me, lanes = plan.member, plan.member.lanes
        self.activity, self.reason = Activity.WAITING, ""
        if plan.stranded:
            self._follower.follow([])
            self.activity, self.reason = Activity.NO_WAY, self._no_way(me.point, "the floor has no way wide enough")
            return
        route, face = self._route(plan, until) if until else ([], None)
        self._follower.follow(route, face)
        goal = self.watch.goals[self._index]
        if self.activity == Activity.WAITING:
            if not plan.moves and self.watch.rests(self._index):
                self.activity = Activity.IDLE if goal is None else Activity.ARRIVED
            elif route and abs(route[-1] - own.point) > lanes.width / 4:
                self.activity = Activity.DRIVING

    def _route(self, plan: Plan, until: int) -> tuple[list[complex], float | None]:
        me, lanes = plan.member, plan.member.lanes
        route: list[complex] = []
        heading, now = me.heading, 0
        for move, departure, arrival in zip(plan.moves, plan.departures, plan.arrivals, strict=True):
            turn, _ = me.values.travel.turn(lanes.bearing[move] - heading, me.rolling or bool(route))
            turns_back = bool(route) and math.cos(lanes.bearing[move] - heading) < -0.5
            if self._obstructed(move, route[-1] if route else me.point):
                return route, None
            if departure - now - turn / SLOT > _SHORT_WAIT or turns_back or arrival >= until:
                return route, lanes.bearing[move]
            route = (route or [lanes.point[lanes.tail[move]]]) + [lanes.point[lanes.head[move]]]
            heading, now = lanes.bearing[move], arrival
        goal = me.values.goal
        if goal is None or plan.leaves is None or plan.leaves - now > _SHORT_WAIT:
            return route, None
        if len(route) > 1 and dot(goal - route[-1], route[-1] - route[-2]) < 0:
            route.pop()  # The goal is beside the last move, and not beyond it.
        return [*(route or [me.point]), goal], self.goal_heading

    def _obstructed(self, move: int, start: complex) -> bool:
        """Whether something stands on a move, so that the robot stops before it. Says why, if it stands there now."""
        experience, lanes = self.experience, self.experience.travel.lanes
        wait, here = experience.obstructed.item(move), self.watch.points.item(self._index)
        if wait >= CLOSED:
            cause = "" if experience.kept_out(here) else "a keep-out area closes its way"
        else:
            cause = experience.what_stands_on(move, self.watch.now) if wait else ""
        if cause and abs(start - here) < lanes.width / 2:
            hopeless = wait > LONG_STAY / 2 and self.watch.stood(self._index) > _HOPELESS
            self.activity = Activity.NO_WAY if hopeless else Activity.BLOCKED
            self.reason = self._no_way(lanes.middles.item(move), cause) if hopeless else cause
        return bool(cause)

    def _no_way(self, point: complex, cause: str) -> str:
        return f"{self._scenario.names[self._index]} cannot get past ({point.real:.2f}, {point.imag:.2f}): {cause}"
