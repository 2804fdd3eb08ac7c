"""One-robot tables: the steps that a disc needs to reach a goal when it is alone."""

from __future__ import annotations

from functools import lru_cache, partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from caql_ros.learning.motion import Motion, Moves, shorten, transition_rows
from caql_ros.learning.step_tables.cells import SAMPLES, Cells
from caql_ros.world.floor import UNIT
from caql_ros.world.scenario import Point, Scenario

UNREACHABLE = 1e4  # Steps: more than any route takes, and finite so that it can be averaged.
_WINDOW = 400  # The last few hundred moves in each direction are enough, so a robot whose motion changes adapts.
_TOLERANCE = 0.005  # Steps. Value iteration ends at a change well below ABAP's ε.


class SoloModel:
    """P[a] between the cells of one kind of robot, and the values that follow for any goal."""

    def __init__(self, scenario: Scenario, robots: list[int], cells: Cells, seen: Moves) -> None:
        self.cells = cells
        self.motion = Motion.fit(scenario, robots[0], seen, _WINDOW, 2 * cells.width)
        size, room = cells.size, cells.room(cells.points)
        # A stride that is prime to the count, so that a point's place in its cell says nothing about its move's length.
        shifts = self.motion.spread(SAMPLES)[:, np.arange(SAMPLES) * 5 % SAMPLES]
        source, target = cells.cell(seen.before), cells.cell(seen.after)
        # A move from or through what is now a wall, such as a dropped robot, must not open a way there.
        ahead = cells.room(seen.before)[np.arange(len(seen.move)), seen.move]
        possible = np.isfinite(ahead) & (((seen.after - seen.before) * UNIT[seen.move]).sum(1) < ahead + 0.02)
        blocks = []
        for move, shift in enumerate(shifts):
            ends = cells.cell(cells.points + shorten(shift, shift @ UNIT[move], room[..., move]))
            pooled = sparse.csr_matrix((np.ones(ends.size), ends.ravel(), np.arange(size + 1) * SAMPLES), (size, size))
            own = possible & (seen.move == move)
            counts = sparse.csr_matrix((np.ones(own.sum()), (source[own], target[own])), (size, size))
            blocks.append(transition_rows(pooled, counts))
        model, backward = sparse.vstack(blocks, "csr", np.float32), sparse.csr_matrix(sum(blocks[1:], blocks[0]).T)
        # Not a method, whose cache would keep each replaced model alive until the next full garbage collection.
        self.steps_to = lru_cache(4 * len(robots) + 8)(partial(_steps_to, scenario, cells, model, backward))


def _steps_to(
    scenario: Scenario, cells: Cells, model: sparse.csr_matrix, backward: sparse.csr_matrix, goal: Point
) -> np.ndarray:
    """(cells,): the expected steps from a point of each cell that is not yet at the goal, by value iteration."""
    away = 1 - scenario.at_goal(scenario.floor.to_map(cells.points), np.array(goal)).mean(1)
    targets = np.flatnonzero(away < 1)
    if not len(targets):
        return np.full(cells.size, UNREACHABLE, np.float32)
    hops = dijkstra(backward, indices=targets, unweighted=True, min_only=True)
    value, away = np.minimum(hops, UNREACHABLE).astype(np.float32), away.astype(np.float32)
    while True:
        better = np.minimum(1 + (model @ (away * value)).reshape(4, -1).min(0), np.float32(UNREACHABLE))
        change, value = np.abs(better - value).max(), better
        if change < _TOLERANCE:
            return value
