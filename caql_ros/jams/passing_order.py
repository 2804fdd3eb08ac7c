"""Carrying out a jam's solution with no messages and no shared clock.

The solution moves one robot at a time, but only the order of steps that cross each other's ground matters. So a robot
takes its next step as soon as it sees that the earlier steps over that ground are done, and all move at once where they
can. This is the action dependency graph of Hönig, Kiesel, Tinka, Durham and Ayanian (2019).
"""

from __future__ import annotations

import math

import numpy as np

from caql_ros.jams.puzzle import Puzzle
from caql_ros.values.plan import PASSING
from caql_ros.world.plane import dot, nearest_on_segment, segment_distances

SETTLING = 1.0
"""Seconds by which the robots of a jam may differ in when they notice it. None moves until that has passed."""
_SLOWEST = 2.0  # Times as long as at full speed that a step may take, from rest or on slow floor.
_THERE = 0.08  # m from the end of a step at which it counts as done.
_BEGUN = 0.12  # m along a step after which it counts as under way.
_ASTRAY = 0.35  # m from its step at which a robot is evidently following another plan.
_AHEAD = 4  # Steps that are handed to the follower at a time.


class PassingOrder:
    """How far each robot of a puzzle has got. Step 0 of each leads from where it stood to its spot."""

    def __init__(self, puzzle: Puzzle, steps: list[tuple[int, int]]) -> None:
        self.robots = [piece.robot for piece in puzzle.pieces]
        self._paths = [[piece.point, puzzle.points[s]] for piece, s in zip(puzzle.pieces, puzzle.starts, strict=True)]
        self._done = [0] * len(self.robots)
        self._begun = [False] * len(self.robots)
        order = [(piece, 0) for piece in range(len(self.robots))]
        for piece, spot in steps:
            order.append((piece, len(self._paths[piece]) - 1))
            self._paths[piece].append(puzzle.points[spot])
        self._waits_for = self._dependencies(order, puzzle.clearances[puzzle.starts])
        self._travels = [piece.values.travel for piece in puzzle.pieces]
        self._due = [math.inf] * len(self.robots)  # When each robot should have finished the step that is free to it.
        self.broken_by: int | None = None
        """A robot that has left its path, or does not take its turn."""

    @property
    def finished(self) -> bool:
        """Whether all steps are done."""
        return all(self.through(piece) for piece in range(len(self.robots)))

    def through(self, piece: int) -> bool:
        """Whether one robot's steps are done."""
        return self._done[piece] == len(self._paths[piece]) - 1

    def watch(self, now: float, points: np.ndarray) -> None:
        """Take in where the team's robots are."""
        for piece, robot in enumerate(self.robots):
            point, path = points.item(robot), self._paths[piece]
            while not self.through(piece) and self._passed(point, path, self._done[piece]):
                self._done[piece] += 1
                self._due[piece] = math.inf
            if self.through(piece):
                continue
            start, end = path[self._done[piece] : self._done[piece] + 2]
            self._begun[piece] = dot(point - start, end - start) > _BEGUN * abs(end - start)
            if self._due[piece] == math.inf and self._free(piece, self._done[piece]):
                travel = self._travels[piece]
                self._due[piece] = now + travel.turn(math.pi)[0] + _SLOWEST * abs(end - start) / travel.speed + SETTLING
            if now > self._due[piece] or not abs(nearest_on_segment(point, start, end) - point) < _ASTRAY:
                self.broken_by = robot

    def route(self, piece: int) -> tuple[list[complex], complex | None]:
        """The points that a robot may drive through now, and the one after them, if any."""
        path, first = self._paths[piece], self._done[piece]
        last = first
        while last < min(len(path) - 1, first + _AHEAD) and self._free(piece, last):
            if last > first and self._turns_back(path, last):
                break
            last += 1
        route = path[first : last + 1] if last > first else path[first - 1 : first + 1]
        return route, path[last + 1] if last + 1 < len(path) else None

    def _free(self, piece: int, step: int) -> bool:
        return all(
            self._done[other] > needed or (may_follow and self._done[other] == needed and self._begun[other])
            for other, needed, may_follow in self._waits_for[piece, step]
        )

    def _passed(self, point: complex, path: list[complex], step: int) -> bool:
        start, end = path[step : step + 2]
        if abs(point - end) < _THERE:
            return True
        if step + 2 == len(path) or self._turns_back(path, step + 1):
            return step > 0 and dot(point - end, end - start) > 0
        # A robot that rounds a corner misses its point, and is past it once it is nearer to the next step.
        here, ahead = (abs(nearest_on_segment(point, *path[k : k + 2]) - point) for k in (step, step + 1))
        return ahead < here and ahead < 2 * _THERE

    @staticmethod
    def _turns_back(path: list[complex], corner: int) -> bool:
        before, after = path[corner] - path[corner - 1], path[corner + 1] - path[corner]
        return dot(before, after) < math.cos(math.radians(100)) * abs(before) * abs(after)

    def _dependencies(
        self, order: list[tuple[int, int]], clearances: np.ndarray
    ) -> dict[tuple[int, int], list[tuple[int, int, bool]]]:
        """For each step, every other robot's last earlier step that ends its way: and whether it may be followed."""
        pieces = np.array([piece for piece, _ in order])
        starts, ends = (np.array([self._paths[piece][step + k] for piece, step in order]) for k in (0, 1))
        waits_for: dict[tuple[int, int], list[tuple[int, int, bool]]] = {}
        for number, (piece, step) in enumerate(order):
            waits_for[piece, step] = []
            if step == 0:
                continue
            start, end, earlier = starts[number], ends[number], slice(number)
            gaps = [segment_distances(points[earlier], start, end) for points in (starts, ends, (starts + ends) / 2)]
            gaps += [segment_distances(point, starts[earlier], ends[earlier]) for point in (start, end)]
            crossing = np.min(gaps, axis=0) < PASSING * (clearances[piece] + clearances[pieces[earlier]])
            last = {order[k][0]: k for k in np.flatnonzero(crossing).tolist() if order[k][0] != piece}
            for other, k in last.items():
                # A robot may follow one that is leaving the end of its step, and not towards it.
                may_follow = starts[k] == end and dot(ends[k] - starts[k], end - start) > -1e-3
                waits_for[piece, step].append((other, order[k][1], bool(may_follow)))
        return waits_for
