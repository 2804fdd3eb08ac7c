"""The coarse grid, about one move wide, on which two discs are planned together."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from caql_ros.learning.partitions import bilinear
from caql_ros.learning.step_tables.cells import Cells
from caql_ros.world.floor import UNIT, WAIT, E, N, S, W

_TIGHT = 0.04  # A narrower lane takes several tries to hit.


class Lattice:
    """A node for each square that holds free floor, and the node that each move leads to, in the floor's frame.

    A node beside a wall stands against it, as a robot can, so the lattice knows where two robots can just pass.
    """

    def __init__(self, cells: Cells, pitch: float, bounds: np.ndarray, clearance: float) -> None:
        self.space, self.clearance = cells.space, clearance
        space, corner = cells.space, np.floor(bounds[:2] / pitch) - 1
        self._square = [
            (np.floor(centre / pitch) - low).astype(np.intp) for centre, low in zip(space.centres, corner, strict=True)
        ]
        i, j = np.nonzero(space.free)
        occupied = np.zeros((np.floor(bounds[2:] / pitch) - corner + 2).astype(int), bool)
        occupied[self._square[0][i], self._square[1][j]] = True
        self.squares = np.argwhere(occupied)
        """(nodes, 2): each node's column and row, the same for every size of robot."""
        self.size = len(self.squares)
        self.node_at = np.full(occupied.shape, -1, np.intp)
        self.node_at[occupied] = np.arange(self.size)
        self.next = self._links()
        """(nodes, 5): where each move leads; -1 at a wall."""
        self.places = self._places(i, j)
        """(nodes, 2)."""
        self.sweeps = self._sweeps(cells, pitch)
        """(nodes, 5, 2): the farthest that each move may go."""
        self.entry_cost = self._entry_costs(cells)
        """(nodes,): the steps that entering a node costs."""
        self._corners, self._spans = self._quadrants()

    def node(self, points: np.ndarray) -> np.ndarray:
        """The node of points (..., 2)."""
        return self._node_of(*self.space.free_pixel(points))

    def weights(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Soft weights (..., 4) on the nodes round each point. They follow the links, so none passes a wall."""
        node = self.node(points)
        offset = points - self.places[node]
        quadrant = 4 * node + 2 * (offset[..., 0] > 0) + (offset[..., 1] > 0)
        return self._corners[quadrant], bilinear(offset / self._spans[quadrant])

    def regrets(self, at_goal: np.ndarray) -> np.ndarray:
        """(nodes, 5): the steps that each move loses on the way to the nodes `at_goal`; infinite at a wall."""
        source, move = np.nonzero(self.next[:, :WAIT] >= 0)
        target = self.next[source, move]
        graph = sparse.csr_matrix((self.entry_cost[target], (target, source)), (self.size, self.size))
        steps = dijkstra(graph, indices=at_goal, min_only=True)
        steps[np.isinf(steps)] = 0
        regret = np.where(self.next >= 0, self.entry_cost[self.next] + steps[self.next] - steps[:, None], np.inf)
        regret[:, WAIT] = steps > 0
        return regret

    def _node_of(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return self.node_at[self._square[0][i], self._square[1][j]]

    def _links(self) -> np.ndarray:
        links = np.full((self.size, 5), -1, np.int32)
        links[:, WAIT] = np.arange(self.size)
        for axis, (forward, back) in enumerate([(E, W), (N, S)]):
            free, border = np.moveaxis(self.space.free, axis, 0), np.flatnonzero(np.diff(self._square[axis]))
            which, across = np.nonzero(free[border] & free[border + 1])
            here, there = (self._node_of(*(border[which] + side, across)[:: 1 - 2 * axis]) for side in (0, 1))
            links[here, forward], links[there, back] = there, here
        return links

    def _places(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        node = self._node_of(i, j)
        order = node.argsort(kind="stable")
        first = node[order].searchsorted(np.arange(self.size))
        places = []
        for line, index, (forward, back) in zip(self.space.lines, (i, j), [(E, W), (N, S)], strict=True):
            low, high = (
                line[np.minimum.reduceat(index[order], first)],
                line[np.maximum.reduceat(index[order], first) + 1],
            )
            lean = (self.next[:, forward] < 0).astype(int) - (self.next[:, back] < 0)
            places.append((low + high + 0.999 * lean * (high - low)) / 2)
        found = np.stack(places, 1)
        # Beside a rounded corner, the corner of the free pixels' box is not itself free.
        nearest = self.space.middle(self.space.free_pixel(found))
        return np.where(self.space.free[self.space.pixel(found)][:, None], found, nearest)

    def _sweeps(self, cells: Cells, pitch: float) -> np.ndarray:
        offset = self.places[self.next] - self.places[:, None]
        beyond = np.minimum(cells.room(self.places), 1.25 * pitch) - (offset * UNIT).sum(-1)[:, :WAIT]
        offset[:, :WAIT] += UNIT[:WAIT] * np.maximum(beyond, 0)[..., None]
        return (self.places[:, None] + offset * (self.next >= 0)[..., None]).astype(np.float32)

    def _entry_costs(self, cells: Cells) -> np.ndarray:
        points = cells.points[:, 0]
        room = cells.room(points)
        narrow, long = np.sort(np.c_[room[:, N] + room[:, S], room[:, E] + room[:, W]]).T
        lane = (narrow < _TIGHT) & (long > 2 * self.clearance)
        cost = np.ones(self.size)
        np.maximum.at(cost, self.node(points[lane]), np.minimum(np.ceil(2 * _TIGHT / (narrow[lane] + 1e-6)), 20))
        return cost

    def _quadrants(self) -> tuple[np.ndarray, np.ndarray]:
        """For each node and each quadrant round it, the four corner nodes and the quadrant's signed size."""
        own = self.next[:, WAIT]
        onward = np.where(self.next < 0, own[:, None], self.next)
        corners, spans = [], []
        for x_move in (W, E):
            for y_move in (S, N):
                beside, above = onward[:, x_move], onward[:, y_move]
                diagonal = np.where(beside == own, above, np.where(above == own, beside, onward[beside, y_move]))
                corners.append(np.c_[own, above, beside, diagonal])
                size = np.abs(np.c_[self.places[beside, 0], self.places[above, 1]] - self.places)
                spans.append(np.maximum(size, 1e-9) * (UNIT[x_move] + UNIT[y_move]))
        return np.stack(corners, 1).reshape(-1, 4), np.stack(spans, 1).reshape(-1, 2)
