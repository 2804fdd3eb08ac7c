"""All that the team's tables need of the floor. It depends on neither goals nor experience."""

from __future__ import annotations

import itertools
from functools import cache, lru_cache, partial

import numpy as np

from caql_ros.errors import InputError
from caql_ros.learning.step_tables.cells import Cells
from caql_ros.learning.step_tables.lattice import Lattice
from caql_ros.learning.step_tables.pairs import PairGraph
from caql_ros.world.floor import Floor
from caql_ros.world.free_space import FreeSpace
from caql_ros.world.scenario import Point, Scenario

MAX_ENTRIES = 500_000_000
_TABLE_BUDGET = 1.5e6  # states of all pair tables together, on a floor small enough to afford a wider reach


def cell_width(scenario: Scenario) -> float:
    """The width of a disc's cells. A square twice as wide must not span a wall."""
    return min(scenario.learning.get("cell", 0.1), 0.7 * float(scenario.clearances.min()))


class Terrain:
    """Each robot's cells and lattice, and each pair's graph. `parked` gives the place of robots that are obstacles."""

    def __init__(self, scenario: Scenario, parked: tuple[tuple[int, Point], ...] = ()) -> None:
        self.scenario, self.parked = scenario, parked
        self.pitch = pitch = 2 * cell_width(scenario)
        floor = scenario.floor
        boxes = [
            np.tile(floor.to_floor(place), 2) + scenario.clearances[k] * np.array([-1, -1, 1, 1]) for k, place in parked
        ]
        blocked = Floor(floor.bounds, np.vstack([floor.obstacles, *boxes]))
        sizes: dict[float, tuple[Cells, Lattice]] = {}
        for index, robot in enumerate(scenario.robots):
            if robot.clearance not in sizes:
                cells = Cells(FreeSpace(blocked, robot.clearance) if parked else scenario.free_space(index), pitch / 2)
                sizes[robot.clearance] = cells, Lattice(cells, pitch, floor.bounds, robot.clearance)
        self.cells = [sizes[robot.clearance][0] for robot in scenario.robots]
        self.lattices = [sizes[robot.clearance][1] for robot in scenario.robots]
        self.pairs = list(itertools.combinations(range(len(scenario.robots)), 2))
        afford = (_TABLE_BUDGET / max(len(self.pairs), 1) / self.lattices[0].size) ** 0.5 / 2
        least = 4 + 3.4 * scenario.clearances.max() * 2 / pitch
        self.reach = round(min(max(afford, least), max(self.lattices[0].node_at.shape)))
        """How many squares apart two robots still have an entry in their table."""
        if (entries := len(self.pairs) * self.lattices[0].size * (2 * self.reach + 1) ** 2) > MAX_ENTRIES:
            raise InputError(
                f"{scenario.name}: the pair tables would hold {entries:,} entries, and the limit is {MAX_ENTRIES:,}. "
                "Use fewer robots, or keep them out of a part of the floor."
            )
        reach, lattices = self.reach, self.lattices
        # Not methods, whose caches would keep a replaced terrain alive until the next full garbage collection.
        graph = cache(lambda first, second: PairGraph(first, second, reach, pitch))
        regrets = lru_cache(4 * len(lattices))(partial(_goal_regrets, scenario))

        @lru_cache(2 * len(self.pairs) + 16)
        def delays(j: int, k: int, goal_j: Point, goal_k: Point) -> np.ndarray:
            return graph(lattices[j], lattices[k]).delays(regrets(lattices[j], goal_j), regrets(lattices[k], goal_k))

        self.delays = delays


def _goal_regrets(scenario: Scenario, lattice: Lattice, goal: Point) -> np.ndarray:
    at_goal = scenario.at_goal(scenario.floor.to_map(lattice.places), np.array(goal))
    at_goal[lattice.node(scenario.floor.to_floor(goal))] = True
    return lattice.regrets(np.flatnonzero(at_goal))
