"""The Q-SSA fixed point for the paper's two points (section 7.1), solved from the learned motion."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from caql_ros.errors import InputError
from caql_ros.learning.base import Stage
from caql_ros.learning.motion import Motion, Moves, driven_moves, kinds, normalized, shorten, transition_rows
from caql_ros.learning.partitions import HardPartition, HatPartition, grid_lines
from caql_ros.world.floor import UNIT
from caql_ros.world.rewards import judge
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps

MAX_CELLS = 1000
_TOLERANCE = 1e-3


class PointPlan:
    """Q for every pair of cells and every joint move.

    The robots move independently, so one sweep is two products: W = r + γ V, Q[a, b] = P[a] W P[b]ᵀ, V = max Q.
    """

    def __init__(self, scenario: Scenario, motion: Motion | None = None) -> None:
        """A `motion` that is given stands in for the learned one, which is how the optimum is computed."""
        self.scenario, self._motion = scenario, motion

    def fit(self, steps: Steps, goals: np.ndarray, active: np.ndarray) -> None:
        """Learn the motion from `steps`, and solve."""
        scenario, partition = self.scenario, point_partition(self.scenario, goals)
        models = {}
        for robots in kinds(scenario):
            seen = driven_moves(scenario, steps, robots)
            motion = self._motion or Motion.fit(scenario, robots[0], seen, 5000, scenario.learning.get("cell", 0.1))
            models.update(dict.fromkeys(robots, _transitions(scenario, partition, motion, seen)))
        self._steps, self._goals = steps, goals
        self._table = partition, _solve(scenario, partition, goals, models[0], models[1])

    def aim(self, goals: np.ndarray, active: np.ndarray) -> None:
        """Solve for other goals."""
        if not np.array_equal(goals, self._goals):
            self.fit(self._steps, goals, active)

    def forget_calls(self) -> None:
        """Nothing is remembered from call to call."""

    def value(self, positions: np.ndarray, robot: int) -> np.ndarray:
        """V = max Q."""
        return self.stage(positions, robot).q.max(1)

    def stage(self, positions: np.ndarray, robot: int) -> Stage:
        """Q at positions (E, 2, 2), blended over the sets that hold them. Both robots face the same game."""
        partition, table = self._table
        index, weight = partition.weights(positions)
        q = np.einsum("ei,ej,eijq->eq", weight[:, 0], weight[:, 1], table[index[:, 0, :, None], index[:, 1, None]])
        return Stage(np.broadcast_to([0, 1], (len(q), 2)), q)


def point_partition(scenario: Scenario, goals: np.ndarray) -> HardPartition:
    """The partition that the scenario's `learning` keys ask for."""
    edges = np.vstack([goals - scenario.goal_tolerance, goals + scenario.goal_tolerance])
    lines = grid_lines(scenario.floor, scenario.learning.get("cell", 0.1), edges)
    if (cells := (len(lines[0]) - 1) * (len(lines[1]) - 1)) > MAX_CELLS:
        raise InputError(
            f"{scenario.name}: the grid has {cells} cells, and the limit for points is {MAX_CELLS}. "
            "Raise `learning.cell`."
        )
    return (HatPartition if scenario.learning.get("partition") == "soft" else HardPartition)(scenario.floor, lines)


def _transitions(scenario: Scenario, partition: HardPartition, motion: Motion, seen: Moves) -> sparse.csr_matrix:
    """(4 × sets, cells): where each move ends from each set."""
    shifts = motion.spread(32)
    starts = partition.spread(4).reshape(-1, 2)
    source = partition.matrix(starts).T @ sparse.diags(np.repeat(partition.span.prod(1), 16))

    def arrivals(ends: np.ndarray) -> sparse.csr_matrix:
        rows = np.repeat(np.arange(len(ends)), ends.shape[1])
        return sparse.csr_matrix(
            (np.ones(len(rows)), (rows, partition.cell(ends).ravel())), (len(ends), partition.cells)
        )

    blocks = []
    for move, shift in enumerate(shifts):
        length, own = shift @ UNIT[move], seen.move == move
        room = scenario.floor.reach(starts, move, 0.0, length.max(), clear=True)
        pooled = source @ arrivals(starts[:, None] + shorten(shift, length, room[:, None]))
        blocks.append(transition_rows(pooled, partition.matrix(seen.before[own]).T @ arrivals(seen.after[own, None])))
    return sparse.vstack(blocks, "csr")


def _cell_rewards(scenario: Scenario, partition: HardPartition, goals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of cells, the mean reward of ending there and the chance of being home."""
    # Three points an axis against two, so that no pair lies exactly at the crash distance.
    second = partition.spread(2)[:, :, None]
    rewards, homes = [], []
    for first in partition.spread(3):
        reward, _, home = judge(scenario, np.stack(np.broadcast_arrays(first, second), -2), goals=goals)
        rewards.append(reward.mean((1, 2)))
        homes.append(home.mean((1, 2)))
    return np.array(rewards), np.array(homes)


def _solve(
    scenario: Scenario, partition: HardPartition, goals: np.ndarray, first: sparse.csr_matrix, second: sparse.csr_matrix
) -> np.ndarray:
    """(sets, sets, 16): Q, by value iteration. Arriving home restarts both robots uniformly."""
    reward, home = _cell_rewards(scenario, partition, goals)
    gather = sparse.kron(sparse.eye(partition.cells), np.ones((1, 4)))
    blend = normalized(gather @ partition.matrix(partition.spread(2).reshape(-1, 2)))
    start = partition.span.prod(1) / partition.span.prod(1).sum()
    size, discount = partition.size, scenario.rewards.discount
    first, second, blend = (matrix.astype(np.float32) for matrix in (first, second, blend))
    value = np.zeros((size, size), np.float32)
    while True:
        ahead = (blend @ (blend @ value).T).T
        target = reward + discount * (ahead + home * (start @ ahead @ start - ahead))
        q = (first @ (second @ target.T.astype(np.float32)).T).reshape(4, size, 4, size)
        change = q.max(0).max(1) - value
        value += change
        # A change that is the same everywhere alters no choice, and its sum to infinity is known.
        if np.ptp(change) < _TOLERANCE + 1e-6 * np.abs(value).max():
            return q.transpose(1, 3, 0, 2).reshape(size, size, 16) + change.mean() * discount / (1 - discount)
