"""The default way to pick moves: Q in seconds for the near group, ABAP for its near ties, and a search for jams."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.coordination.encounters import Encounters
from caql_ros.learning.experience import CLOSED, Experience
from caql_ros.motion.follower import FACING, Follower
from caql_ros.motion.own_pose import OwnPose
from caql_ros.motion.teammates import Teammates
from caql_ros.motion.unicycle import wrap
from caql_ros.pilot.jam_clearing import QUIET, JamClearing
from caql_ros.pilot.neighbours import Neighbours
from caql_ros.pilot.passing import Passing
from caql_ros.pilot.progress import Progress
from caql_ros.pilot.route import Route, first_run
from caql_ros.pilot.status import Activity, PilotStatus
from caql_ros.pilot.watch import Watch
from caql_ros.values.group import Group
from caql_ros.values.plan import in_slots
from caql_ros.world.scenario import Scenario

_WATCH_EVERY = 0.2  # s
_DECIDE_EVERY = 0.4  # s, in which a TurtleBot goes a fifth of a move.
EPSILON = 1.5
"""Seconds within which two outcomes are near ties. Two robots' views of one loss differ by up to about half of that."""
_DEADLOCK_NEAR = in_slots(3)  # A robot is stuck when a conflict in which neither can give way is this near.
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
        self._progress = Progress()
        self._stopped_until = -math.inf

    def steer(self, now: float, own: OwnPose, team: Teammates, goals: np.ndarray) -> None:
        """One tick."""
        if changed := self.watch.read_goals(now, goals):
            self._jam.goals_changed(changed)
            self._progress.forget(changed)
            if self._index in changed:
                self.experience.begin_trip(now)
                self._next_decision = self._stopped_until = -math.inf
                self.activity, self._planned = Activity.DRIVING, []
        if now >= self._next_watch or now >= self._next_decision:
            self._look(now, own, team)
        if self._jam.active:
            self._follower.follow(*self._jam.tick(now, team.points))
            # A robot that only stands by, or for which try after try has changed nothing, stays as it was.
            stands_by = self.watch.rests(self._index) and not self._jam.has_steps
            if not stands_by and not (self.activity == Activity.NO_WAY and self.watch.stood(self._index) > QUIET):
                self.activity, self.reason = Activity.JAM, ""
            self._next_decision, self._stopped_until = now + _WATCH_EVERY, -math.inf
            self._progress.forget()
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
            experience.traffic.observe(watch.points, watch.held_up, seconds)
        self.encounters.observe(now, watch.points)

    def _decide(self, now: float, own: OwnPose) -> None:
        group = Group(self._neighbours.solo_plans(self._planned), self._scenario.abap.get("epsilon", EPSILON))
        if len(group.members) > 1:
            passing = Passing(now, group, self.encounters)
            group.settle(passing.choose)
            passing.choose_side()
        self._neighbours.expect(group.plans)
        plan = group.plans[0]
        self._planned = plan.moves
        if not self._progress.made(now, group, self.experience.costs) and now > self._stopped_until:
            self._stopped_until = now + 3 * QUIET  # Time for the others to stop too, and for the jam to be noticed.
            self._progress.forget()
        stopped = now < self._stopped_until
        until = min(group.deadlock, group.held_up)
        route = Route([]) if stopped else first_run(plan, until, self._obstruction, self.goal_heading)
        self._follower.follow(route.points, route.face)
        self.activity, self.reason = self._activity(group, route, own)
        stuck = stopped or group.deadlock <= _DEADLOCK_NEAR
        # A puzzle holds nothing that only this robot has seen, so it is no way past such a thing.
        if route.obstructed is None or not self.experience.blockages.in_sight(route.obstructed, now):
            self._jam.notice(lambda k: self._neighbours.overdue(k) or (stuck and k == self._index))

    def _obstruction(self, move: int) -> str:
        """What stands on a move, so that the robot must stop before it; "" if nothing does."""
        experience = self.experience
        wait = experience.obstructed.item(move)
        if wait >= CLOSED:
            return "" if experience.kept_out(self.watch.points.item(self._index)) else "a keep-out area closes its way"
        return experience.what_stands_on(move, self.watch.now) if wait else ""

    def _activity(self, group: Group, route: Route, own: OwnPose) -> tuple[Activity, str]:
        """What the robot is doing, and why."""
        watch, plan = self.watch, group.plans[0]
        goal, stood, lane = watch.goals[self._index], watch.stood(self._index), plan.member.lanes.width
        # A robot that something keeps from the exact point has arrived all the same, if it is within the tolerance.
        near_enough = (
            goal is not None and stood > QUIET and abs(goal - plan.member.point) < self._scenario.goal_tolerance
        )
        if near_enough or (not plan.moves and watch.rests(self._index)):
            return Activity.IDLE if goal is None else Activity.ARRIVED, ""
        if plan.stranded:
            return self._no_way("the floor has no way there that is wide enough")
        if self._jam.no_way:
            return Activity.NO_WAY, self._jam.no_way
        end = route.points[-1] if route.points else own.point
        has_way_to_go = end == goal or abs(end - own.point) > lane / 4
        if route.obstructed is not None and not has_way_to_go:
            cause = self._obstruction(route.obstructed)
            return self._no_way(cause) if stood > _HOPELESS else (Activity.BLOCKED, cause)
        others = [group.members[k].index for k in sorted(group.involved)]
        if min(watch.stood(k) for k in [self._index, *others]) > 2 * _HOPELESS and not self._neighbours.queues():
            names = " and ".join(self._scenario.names[k] for k in others)
            return self._no_way(f"its way is barred by {names or 'something that is not on the map'}")
        return Activity.DRIVING if has_way_to_go else Activity.WAITING, ""

    def _no_way(self, cause: str) -> tuple[Activity, str]:
        here, name = self.watch.points.item(self._index), self._scenario.names[self._index]
        return Activity.NO_WAY, f"{name} cannot get past ({here.real:.2f}, {here.imag:.2f}): {cause}"
