"""Joint moves under a cost that is a sum of one-robot and two-robot terms."""

from __future__ import annotations

import itertools

import numpy as np

from caql_ros.learning.base import Stage


class JointCosts:
    """`own` is (E, N, 5), and `pair` (E, N, N, 5, 5) holds each pair's term both ways round.

    `reference` (E, N) is a joint move that no one robot and no two can improve. It follows from the poses alone, so
    every robot works out the same one, and expects it of the robots outside its own group.
    """

    def __init__(self, own: np.ndarray, pair: np.ndarray) -> None:
        self.own, self.pair = own, pair
        self.reference = own.argmin(2)
        todo = np.flatnonzero(pair.any((1, 2, 3, 4)))
        while len(todo):
            todo = self._improve(todo)
            if own.shape[1] == 2:
                break

    def stage(self, members: np.ndarray) -> Stage:
        """The game among `members` (E, G), while the other robots keep to the reference."""
        count, size = members.shape
        rows = np.arange(count)[:, None]
        everyone = np.arange(self.own.shape[1])
        outside = (members[:, :, None] != everyone).all(1)
        against = self.pair[rows[..., None], members[..., None], everyone, :, self.reference[:, None]]
        own = self.own[rows, members] + (against * outside[:, None, :, None]).sum(2)
        cost = np.zeros((count,) + (5,) * size)
        for seats in [*itertools.combinations(range(size), 1), *itertools.combinations(range(size), 2)]:
            term = (
                own[:, seats[0]]
                if len(seats) == 1
                else self.pair[rows[:, 0], members[:, seats[0]], members[:, seats[1]]]
            )
            cost += term.reshape(count, *(5 if seat in seats else 1 for seat in range(size)))
        cost = cost.reshape(count, -1)
        expected = rows, (self.reference[rows, members] @ 5 ** np.arange(size)[::-1])[:, None]
        # Groups overlap, so a gain that only this group sees is no reason to leave the reference.
        q = np.minimum(cost[expected] - cost, -1e-6)
        q[expected] = 0
        return Stage(members, q)

    def _improve(self, episodes: np.ndarray) -> np.ndarray:
        """Make the best change of two robots' moves in each episode, and return those that gained."""
        pair, moves = self.pair[episodes], self.reference[episodes]
        count, robots = moves.shape
        rows, everyone = np.arange(count), np.arange(robots)
        against = pair[rows[:, None, None], everyone[:, None], everyone, :, moves[:, None]]
        rest = (self.own[episodes] + against.sum(2))[:, :, None] - against
        j, k = np.nonzero(everyone[:, None] < everyone)
        cost = rest[:, j, k, :, None] + rest[:, k, j, None, :] + pair[:, j, k]
        change = (cost - cost[rows[:, None], np.arange(len(j)), moves[:, j], moves[:, k]][..., None, None]).reshape(
            count, -1
        )
        best = change.argmin(1)
        gained = change[rows, best] < -1e-3
        episodes, best = episodes[gained], best[gained]
        self.reference[episodes, j[best // 25]], self.reference[episodes, k[best // 25]] = np.divmod(best % 25, 5)
        return episodes
