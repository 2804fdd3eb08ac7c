"""Priority inheritance with backtracking on a graph (Okumura et al., 2022), with its swap rule (Okumura, 2023)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import shortest_path


class Pibt:
    """One planner for the whole team. `cells` is where it has put each robot so far."""

    def __init__(self, graph: csr_matrix, starts: Sequence[int], rng: np.random.Generator) -> None:
        self.cells, self._rng = list(starts), rng
        self._neighbours: list[list[int]] = graph.tolil().rows.tolist()
        self._moves_to = cache(lambda goal: shortest_path(graph, unweighted=True, indices=goal).astype(np.float32))
        self._tie_break = rng.random(len(starts))
        self._waited = np.zeros(len(starts))  # Steps since each robot was last at its goal: its priority.
        self._goals = list(starts)
        self._occupant: dict[int, int] = {}
        self._next: dict[int, int] = {}  # By robot, the cell that it has been given for the next step.

    def step(self, goals: Sequence[int]) -> None:
        """Move every robot by one cell at most."""
        under_way = np.not_equal(self.cells, goals) & np.equal(goals, self._goals)
        self._waited, self._goals = (self._waited + 1) * under_way, list(goals)
        self._occupant, self._next = {cell: robot for robot, cell in enumerate(self.cells)}, {}
        for robot in np.argsort(-self._waited - self._tie_break).tolist():
            if robot not in self._next:
                self._place(robot)
        self.cells = [self._next[robot] for robot in range(len(goals))]

    def _place(self, robot: int) -> bool:
        """Give a robot its next cell, pushing whoever is in it. False if it has to stay."""
        here, distance = self.cells[robot], self._distance(robot)
        choices = sorted(
            [*self._neighbours[here], here],
            key=lambda cell: (distance[cell], cell in self._occupant, self._rng.random()),
        )
        partner = self._swap_partner(robot, choices[0])
        if partner is not None:  # Back out of the lane, to where the two can pass.
            choices.reverse()
        for cell in choices:
            other = self._occupant.get(cell, robot)
            if cell in self._next.values() or self._next.get(other) == here != cell:
                continue
            self._next[robot] = cell
            if other not in self._next and not self._place(other):
                continue
            can_pull = partner is not None and partner not in self._next and here not in self._next.values()
            if cell == choices[0] and can_pull:
                self._next[partner] = here
            return True
        self._next[robot] = here
        return False

    def _swap_partner(self, robot: int, wanted: int) -> int | None:
        """The robot with which this one has to change places, if there is room for that behind it."""
        here = self.cells[robot]
        if wanted == here or not self._has_room_behind(wanted, here):
            return None
        ahead = self._occupant.get(wanted)
        if ahead is not None and ahead not in self._next and self._must_swap(robot, ahead, here, wanted):
            return ahead
        # A robot that would follow this one into the lane, and then have to get past it, goes in first.
        behind = (self._occupant.get(cell) for cell in self._neighbours[here] if cell != wanted)
        return next((k for k in behind if k is not None and self._must_swap(k, robot, here, wanted)), None)

    def _must_swap(self, pusher: int, pushed: int, back: int, front: int) -> bool:
        """Whether pushing on along the lane ends with the two still wanting each other's cells."""
        ours, theirs = self._distance(pusher), self._distance(pushed)
        while ours[front] < ours[back]:
            exits = self._exits(back, front)
            if len(exits) > 1:
                return False
            if not exits:
                break
            back, front = front, exits[0]
        return theirs[back] < theirs[front] and (ours[back] == 0 or ours[front] < ours[back])

    def _has_room_behind(self, back: int, front: int) -> bool:
        """Whether the lane from `back` through `front` leads to a junction."""
        origin = back
        while len(exits := self._exits(back, front)) == 1 and exits[0] != origin:
            back, front = front, exits[0]
        return len(exits) > 1

    def _exits(self, back: int, front: int) -> list[int]:
        """The ways on from `front`. A dead end in which a robot is at its goal is none."""
        return [cell for cell in self._neighbours[front] if cell != back and not self._is_parked_in(cell)]

    def _is_parked_in(self, cell: int) -> bool:
        return len(self._neighbours[cell]) == 1 and cell in self._occupant and self._goals[self._occupant[cell]] == cell

    def _distance(self, robot: int) -> np.ndarray:
        return self._moves_to(self._goals[robot])
