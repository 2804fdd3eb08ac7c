"""Peer: prioritized planning by one controller that sees and commands every robot."""

from __future__ import annotations

import numpy as np

from caql_ros.learning.fleet import Fleet
from caql_ros.world.clearance import conflict
from caql_ros.world.floor import UNIT, WAIT

HORIZON = 12
BEAM = 16
RESHUFFLE = 25  # Steps between new draws of the priorities: a fixed order can deadlock.
_FORBIDDEN = 1e3
_PUSH = 0.25  # The cost of planning through a robot that will be planned later, and must then give way.


class Prioritized:
    """Each step, each robot in turn searches space and time for a path that avoids the paths of those before it.

    It borrows `replay`'s one-robot tables as its heuristic, and is told the true lengths of a move. Robots at their
    goals plan last. A first move is checked at its longest, so it seldom needs the guard.
    """

    def __init__(self, fleet: Fleet, seed: int) -> None:
        self.scenario, self.rng = fleet.scenario, np.random.default_rng(seed)
        [(_, self.model)] = fleet.lookahead.models  # The team must be of one model.
        self.values = np.array([self.model.steps_to(robot.goal) for robot in self.scenario.robots])
        self.calls = 0

    def __call__(self, positions: np.ndarray) -> np.ndarray:
        here = self.scenario.floor.to_floor(positions)
        episodes, robots = np.arange(len(here)), here.shape[1]
        order = np.argsort(self._ranks(robots) + robots * self.scenario.at_goal(positions), axis=1)
        paths = np.broadcast_to(here[:, :, None], (HORIZON, len(here), robots, 2, 2)).copy()  # each step's two ends
        planned, moves = np.zeros(here.shape[:2], bool), np.empty(here.shape[:2], int)
        for robot in order.T:
            moves[episodes, robot], paths[:, episodes, robot] = self._search(
                here[episodes, robot], robot, paths, planned
            )
            planned[episodes, robot] = True
        return moves

    def _ranks(self, robots: int) -> np.ndarray:
        if self.calls % RESHUFFLE == 0:
            self.ranks = self.rng.permutation(robots)
        self.calls += 1
        return self.ranks

    def _to_go(self, points: np.ndarray, robot: np.ndarray) -> np.ndarray:
        there = self.scenario.at_goal(self.scenario.floor.to_map(points), self.scenario.goals[robot])
        return self.values[robot, self.model.cells.cell(points)] * ~there

    def _search(
        self, start: np.ndarray, robot: np.ndarray, paths: np.ndarray, planned: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Beam search for one robot of each episode: its first move (E,), and its path (HORIZON, E, 2, 2)."""
        who, floor, rows = self.scenario.robots[0], self.scenario.floor.aligned, np.arange(len(start))[:, None]
        others = np.arange(planned.shape[1]) != robot[:, None]
        points, cost, trail = start[:, None], np.zeros((len(start), 1)), []
        for step, ends in enumerate(paths):
            before, move = np.repeat(points, 5, axis=1), np.tile(np.arange(5), points.shape[1])
            room = floor.reach(before, move, who.clearance, who.step[1])
            after = before + UNIT[move] * np.minimum(room, np.mean(who.step))[..., None]
            swept = after if step else before + UNIT[move] * room[..., None]
            penalty = np.where(planned | (step == 0), _FORBIDDEN / (1 + step), _PUSH) * others
            cost = np.repeat(cost, 5, axis=1) + self._meetings(before, swept, ends, penalty)
            to_go = self._to_go(after, robot[:, None])
            cost += (to_go > 0) + 0.01 * (move != WAIT) + 0.01 * to_go
            kept = _best_distinct(after, cost + to_go)
            trail.append((kept, np.stack([before, swept], axis=2)[rows, kept]))
            points, cost = after[rows, kept], cost[rows, kept]
        best, path = np.zeros(len(start), int), []
        for kept, ends in reversed(trail):
            path.append(ends[rows[:, 0], best])
            best, first = np.divmod(kept[rows[:, 0], best], 5)
        return first, np.array(path[::-1])

    def _meetings(self, before: np.ndarray, after: np.ndarray, ends: np.ndarray, penalty: np.ndarray) -> np.ndarray:
        """(E, C): the penalties (E, N) of the robots whose paths `ends` (E, N, 2, 2) each candidate meets."""
        who = self.scenario.robots[0]
        reach = 2 * (who.clearance + who.step[1])
        near = (ends[:, :, 0] > before.min(axis=1)[:, None] - reach) & (
            ends[:, :, 0] < before.max(axis=1)[:, None] + reach
        )
        episode, other = np.nonzero(near.all(axis=-1) & (penalty > 0))
        theirs = ends[episode, other, None]
        hit = conflict(before[episode], after[episode], theirs[:, :, 0], theirs[:, :, 1], 2 * who.clearance)
        total = np.zeros(before.shape[:2])
        np.add.at(total, episode, hit * penalty[episode, other, None])
        return total


def _best_distinct(points: np.ndarray, score: np.ndarray) -> np.ndarray:
    """(E, BEAM): the best candidates, best first, with at most one in any 5 cm square."""
    square = np.floor(points / 0.05) @ [1e4, 1]
    order = np.lexsort((score, square))
    repeated = np.diff(np.take_along_axis(square, order, 1), prepend=np.inf) == 0
    ranked = np.argsort(np.take_along_axis(score, order, 1) + 1e6 * repeated, axis=1)[:, :BEAM]
    return np.take_along_axis(order, ranked, 1)
