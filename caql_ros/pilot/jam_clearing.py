"""One robot's part in clearing a jam: noticing it, solving it, and keeping the order of passing.

Nothing is agreed. Robots that are stuck stand still, and standing robots all see the same puzzle at the same moment.
If one sees it otherwise, the order of passing soon stalls, they all stand again, and the next try starts afresh.
"""

from __future__ import annotations

import cmath
import math
from collections import defaultdict, deque
from collections.abc import Callable, Generator

import numpy as np

from caql_ros.jams.passing_order import SETTLING, PassingOrder
from caql_ros.jams.puzzle import Piece, Puzzle
from caql_ros.jams.search import solve
from caql_ros.learning.experience import Experience
from caql_ros.pilot.jam_members import STANDING, standing_together
from caql_ros.pilot.watch import Watch
from caql_ros.values.solo import solves_at_a_time
from caql_ros.values.travel import travel_of
from caql_ros.world.scenario import Scenario

QUIET = 2 * STANDING
"""Seconds for which all robots of a jam must have stood. The margin over `STANDING` lets all see the same robots."""
_IN_TRAFFIC = 2 * QUIET  # The same, where others are moving nearby and most hold-ups clear by themselves.
_MOST_ROBOTS = 14  # In one puzzle. Those further from its middle are obstacles until the next try.
_SPOTS = (40, 120, 400)  # The sizes of puzzle that are tried, the first only in traffic. The last holds 160 m of lane.
_MISSED_TURNS = 3  # One or two may be a different view of the puzzle. More are a robot that cannot move.
_FORGIVEN = 180.0  # s after which a missed turn no longer counts.
_RETRY = 20.0  # s after which a jam that had no solution is looked at again, though nothing has moved.


class JamClearing:
    """Call `notice` at each decision, and `tick` at every tick while `active`."""

    def __init__(
        self,
        scenario: Scenario,
        index: int,
        watch: Watch,
        experience: Experience,
        goal: Callable[[int], complex | None],
    ) -> None:
        self._scenario, self._index, self._goal = scenario, index, goal
        self._watch, self._experience = watch, experience
        self._lanes = travel_of(scenario, int(scenario.clearances.argmin())).lanes
        self.robots: list[int] = []
        """Those of the present jam."""
        self.no_way = ""
        """Why the last jam has no solution, for as long as it stands."""
        self._missed_turns: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=_MISSED_TURNS))
        self._search: Generator[None, None, PassingOrder | None] | None = None
        self._order: PassingOrder | None = None
        self._began = self._ended = -math.inf

    @property
    def active(self) -> bool:
        """Whether the robot is solving a jam or carrying out the solution."""
        return self._search is not None or self._order is not None

    @property
    def has_steps(self) -> bool:
        """Whether the solution still needs this robot to move."""
        return self._order is not None and not self._order.through(self._order.robots.index(self._index))

    def notice(self, overdue: Callable[[int], bool]) -> None:
        """Begin to clear a jam, if this robot stands in one. `overdue` tells the robots that should have moved."""
        watch = self._watch
        if self.no_way and max(watch.moved[self.robots]) > self._ended:
            self.no_way = ""
        if watch.stood(self._index) < QUIET or watch.now - self._ended < (_RETRY if self.no_way else STANDING):
            return
        robots, calm = standing_together(self._index, watch, self._lanes, self._goal)
        quiet = min((watch.stood(k) for k in robots), default=0.0)
        # The last robot's stop is an event that all have seen, so all look at the same moments after it.
        if len(robots) < 2 or quiet < QUIET or quiet % QUIET > SETTLING * 2 / 3:
            return
        if any(self._out_of_action(k) for k in robots if k != self._index):
            return
        # In traffic, robots that all wait their turn are a queue and no jam.
        if calm or (quiet >= _IN_TRAFFIC and (watch.rests(self._index) or any(map(overdue, robots)))):
            self.robots, self._began = robots, watch.now
            self._search = self._solve(robots, calm)

    def goals_changed(self, robots: list[int]) -> None:
        """A puzzle that is not yet being carried out is void if one of its goals has changed."""
        if set(robots) & set(self.robots):
            self.no_way = ""
            if self._watch.now - self._began < SETTLING or self._search:
                self._end()

    def tick(self, now: float, points: np.ndarray) -> tuple[list[complex], float | None]:
        """The route to follow now, and the heading to wait with at its end."""
        if self._search:
            try:
                next(self._search)
            except StopIteration as result:
                self._search, self._order = None, result.value
                if self._order is None:
                    self._end()
        order = self._order
        if order is None:
            return [], None
        order.watch(now, points)
        piece = order.robots.index(self._index)
        # A robot that has done its part and has somewhere to go is free. One that is home keeps out of the others' way.
        goal = self._watch.goals[self._index]
        route, then = order.route(piece)
        leaves = order.through(piece) and goal is not None and abs(goal - route[-1]) > 0.1
        if order.broken_by is not None and self._watch.moved[order.broken_by] < self._began:
            self._missed_turns[order.broken_by].append(now)
        if order.finished or order.broken_by is not None or leaves:
            self._end()
        if now - self._began < SETTLING:
            return [], None
        return route, None if then is None else cmath.phase(then - route[-1])

    def _out_of_action(self, robot: int) -> bool:
        """Whether a robot has missed its turn too often, without ever moving, to be counted on for now."""
        missed, watch = self._missed_turns[robot], self._watch
        return len(missed) == _MISSED_TURNS and missed[0] > max(watch.moved[robot], watch.now - _FORGIVEN)

    def _end(self) -> None:
        self._search = self._order = None
        self._ended = self._watch.now

    def _solve(self, robots: list[int], calm: bool) -> Generator[None, None, PassingOrder | None]:
        watch, scenario = self._watch, self._scenario
        points, goals = watch.points.copy(), {k: self._goal(k) for k in robots}
        middle = points[[k for k in robots if not watch.rests(k)]].mean()
        movers = sorted(sorted(robots, key=lambda k: abs(points[k] - middle))[:_MOST_ROBOTS])
        if self._index not in movers:
            return None
        fixed = [k for k in range(len(points)) if k not in movers and (k in robots or watch.silent[k])]
        obstacles = [(points.item(k), scenario.clearances.item(k)) for k in fixed if not np.isnan(points[k])]
        pieces = []
        for count, k in enumerate(movers, 1):
            costs = self._experience.prior(travel_of(scenario, k))
            if count % solves_at_a_time(costs.travel) == 0:
                yield
            pieces.append(Piece(k, points.item(k), costs.values(goals[k])))
        if not all(piece.values.travel.lanes.places_by(piece.point) for piece in pieces):
            return None
        for spots in _SPOTS[calm:]:
            puzzle = Puzzle(pieces, obstacles, spots)
            yield
            solution = yield from solve(puzzle)
            if not solution.stuck:
                self.no_way = ""
                return PassingOrder(puzzle, solution.steps)
            if puzzle.whole:
                break
        self.no_way = self._explain([movers[piece] for piece in solution.stuck], points)
        return None

    def _explain(self, stuck: list[int], points: np.ndarray) -> str:
        names, place = self._scenario.names, points[stuck].mean()
        where = f"near ({place.real:.2f}, {place.imag:.2f})"
        if len(stuck) == 1:
            return f"{names[stuck[0]]} has no way to its goal from {where}: a robot that cannot move is in it"
        listed = ", ".join(names[k] for k in stuck[:-1]) + f" and {names[stuck[-1]]}"
        return f"{listed} block each other {where}, and the floor has no room for them to pass"
