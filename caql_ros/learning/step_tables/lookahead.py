"""The costs of the next move, from the robots' exact positions and the tables."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from caql_ros.learning.motion import shorten
from caql_ros.learning.step_tables.pairs import MISSING
from caql_ros.learning.step_tables.solo import SoloModel
from caql_ros.learning.step_tables.terrain import Terrain
from caql_ros.world.clearance import intrusion
from caql_ros.world.floor import TOUCH, UNIT, WAIT

# Quantiles of a move's length: six equally likely ones; then a short, the typical and the longest.
_LEVELS = np.r_[(np.arange(6) + 0.5) / 6, 0.1, 0.5, 0.995]
_MOVES = np.arange(4)
_SUM = np.kron(*[np.repeat(np.eye(5, dtype=np.float32), 4, axis=0)] * 2)  # adds up the 4 × 4 corners of each joint move
_FUTILE = 0.01  # metres: a move with less room goes nowhere
_SLACK = 0.02  # metres kept beyond the clearance where that is cheap, for tracking error
_PAIRS_AT_ONCE = 256  # Each takes 400 table entries, so this bounds the memory.


class SoloCosts(NamedTuple):
    """What each move costs each of N robots alone, in E episodes. Costs are in steps, places in the floor's frame."""

    remaining: np.ndarray
    """(E, N): the steps that each robot would need alone; 0 at its goal."""
    regret: np.ndarray
    """(E, N, 5): what each move adds to that."""
    landing: np.ndarray
    """(E, N, 5, 2): where each move typically ends."""
    extremes: np.ndarray
    """(E, N, 2, 5, 2): where a short and the longest move end."""


class Lookahead:
    """The tables for one motion model and one set of goals. Q is derived from them on demand, and never stored."""

    def __init__(
        self, terrain: Terrain, models: list[tuple[list[int], SoloModel]], goals: np.ndarray, active: np.ndarray
    ) -> None:
        self.terrain, self.models, self.goals, self.active = terrain, models, goals, active
        self.scenario = scenario = terrain.scenario
        keys = [(x, y) for x, y in goals.tolist()]
        self._values = [np.array([model.steps_to(keys[k]) for k in robots]) for robots, model in models]
        self._shifts = np.empty((len(goals), 4, len(_LEVELS), 2))
        for robots, model in models:
            self._shifts[robots] = model.motion.quantiles(_LEVELS)
        self._lengths = (self._shifts * UNIT[:4, None]).sum(-1)
        self.longest = float(self._lengths.max())
        self._parked = 1e4 * np.outer(~active, np.arange(5) != WAIT)
        self._j, self._k = np.array(terrain.pairs, np.intp).reshape(-1, 2).T
        self._apart = scenario.clearances[self._j] + scenario.clearances[self._k]
        typical = self._lengths[..., -2].mean(1)
        self._scale = 2 * terrain.pitch / (typical[self._j] + typical[self._k]) * (active[self._j] & active[self._k])
        tables = [terrain.delays(j, k, keys[j], keys[k]) for j, k in terrain.pairs]
        self._table = np.concatenate([*tables, np.array([MISSING], np.uint8)])
        self._table_start = np.cumsum([0, *map(len, tables)])

    def alone(self, positions: np.ndarray) -> SoloCosts:
        """Look one move ahead for each robot by itself, from positions (E, N, 2) in the map frame."""
        scenario = self.scenario
        here = scenario.floor.to_floor(positions)
        room = scenario.floor.aligned.reach(here[:, :, None], _MOVES, scenario.clearances[:, None], self.longest)
        ends = np.empty((*here.shape[:2], 5, 3, 2))
        ends[:] = here[:, :, None, None]
        ends[:, :, :4] += shorten(self._shifts[:, :, -3:], self._lengths[:, :, -3:], room[..., None])
        cost = np.empty(ends.shape[:3])
        cost[..., :4] = 1 + self._steps_after(here, room) + 2 * (room < _FUTILE)
        remaining = cost[..., :4].min(2) * ~scenario.at_goal(positions, self.goals)
        cost[..., WAIT] = remaining + (remaining > 0)
        regret = cost - remaining[..., None] + self._parked
        return SoloCosts(remaining, regret, ends[..., 1, :], ends[..., ::2, :].swapaxes(2, 3))

    def together(self, solo: SoloCosts) -> tuple[np.ndarray, np.ndarray]:
        """For each pair and joint move, (E, N, N, 5, 5): the steps that the two will then lose, and the risk.

        The risk is near 1 if the two moves may conflict, and small if they leave no slack.
        """
        here = solo.landing[:, :, WAIT]
        count, robots = here.shape[:2]
        delay, risk = np.zeros((2, count, robots, robots, 5, 5), np.float32)
        offset = np.abs(here.take(self._j, 1) - here.take(self._k, 1))
        gap = np.maximum(offset[..., 0], offset[..., 1])
        episodes, pairs = np.nonzero(gap < self.terrain.reach * self.terrain.pitch)
        if len(pairs):
            corners = self._corners(solo.landing)
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            e, pair = episodes[start : start + _PAIRS_AT_ONCE], pairs[start : start + _PAIRS_AT_ONCE]
            j, k = self._j[pair], self._k[pair]
            danger = np.zeros((len(pair), 5, 5))
            close = np.flatnonzero(gap[e, pair] < self._apart[pair] + _SLACK + 2 * self.longest)
            if len(close):
                ends = solo.extremes[e[close], j[close]], solo.extremes[e[close], k[close]]
                danger[close] = _risk(*ends, self._apart[pair[close], None, None, None])
            lost = self._delay(corners[e, j], corners[e, k], pair, danger > 0.5)
            for table, values in ((delay, lost), (risk, danger)):
                table[e, j, k], table[e, k, j] = values, values.swapaxes(1, 2)
        return delay, risk

    def _steps_after(self, here: np.ndarray, room: np.ndarray) -> np.ndarray:
        """(E, N, 4): the expected steps that each robot would need alone, after each move."""
        steps = np.empty(room.shape)
        for (robots, model), values in zip(self.models, self._values, strict=True):
            start, exact = here[:, robots], room[:, robots, :, None]
            shifts, lengths = self._shifts[robots, :, :-3], self._lengths[robots, :, :-3]
            within = np.minimum(exact, model.cells.room(start)[..., None])
            ends = start[:, :, None, None] + shorten(shifts, lengths, within)
            away = ~self.scenario.at_goal(self.scenario.floor.to_map(ends), self.goals[robots, None, None])
            # The cells end before a corner does. A robot that runs on into one may have to back out again.
            cornered = (lengths > within) & (exact > within + 0.002) & (exact < self.longest)
            after = values[np.arange(len(robots))[:, None, None], model.cells.cell(ends)] + 1.5 * cornered
            steps[:, robots] = (after * away).sum(-1) / lengths.shape[-1]
        return steps

    def _corners(self, landing: np.ndarray) -> np.ndarray:
        """(E, N, 5, 4, 4): the node, column, row and weight of the four lattice corners round each landing."""
        corners = np.empty((*landing.shape[:3], 4, 4), np.float32)
        for robots, _ in self.models:
            lattice = self.terrain.lattices[robots[0]]
            nodes, weights = lattice.weights(landing[:, robots])
            corners[:, robots] = np.concatenate([nodes[..., None], lattice.squares[nodes], weights[..., None]], -1)
        return corners

    def _delay(self, first: np.ndarray, second: np.ndarray, pair: np.ndarray, stopped: np.ndarray) -> np.ndarray:
        """(M, 5, 5): the pair tables, blended over the corners. With no entry, or after a conflict, nothing changes."""
        reach, side = self.terrain.reach, 2 * self.terrain.reach + 1
        a, b = (corners[..., :3].reshape(-1, 20, 3).astype(np.intp) for corners in (first, second))
        dx, dy = (b[:, None, :, axis] - a[:, :, None, axis] for axis in (1, 2))
        middle = self._table_start[pair, None] + a[..., 0] * side**2 + side**2 // 2
        index = np.where(np.maximum(np.abs(dx), np.abs(dy)) <= reach, middle[..., None] + dx * side + dy, -1)
        entry = self._table[index]
        weight = first[..., 3].reshape(-1, 20, 1) * second[..., 3].reshape(-1, 1, 20) * (entry != MISSING)
        total, lost = ((part.reshape(-1, 400) @ _SUM).reshape(-1, 5, 5) for part in (weight, weight * entry))
        lost /= total + 1e-12
        known = total > 1e-6
        scale = self._scale[pair, None, None] * known[:, WAIT:, WAIT:]
        return np.where(known & ~stopped, lost, lost[:, WAIT:, WAIT:]) * scale


def _risk(first: np.ndarray, second: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """(M, 5, 5), from each move's near and far end (M, 2, 5, 2). Waiting ends where the robot stands."""
    first, second = first[:, :, :, None], second[:, :, None]
    paths = first[:, :, WAIT:], first, second[:, :, :, WAIT:], second
    deep, shallow = intrusion(*paths, np.stack([apart, apart + _SLACK]))
    # A conflict that short moves would avoid is not certain, so two wedged robots will chance it in the end.
    likely = 0.8 + 0.2 * (deep[:, 0] > TOUCH)
    return np.where(deep[:, 1] > TOUCH, likely, np.maximum(shallow[:, 1], 0) * (0.05 / _SLACK))
