"""Random goals without end, by which a fleet's throughput is measured."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from caql_ros.jobs.job import Job, Problem, Source, Stop
from caql_ros.jobs.member import Member
from caql_ros.jobs.routine import Routine
from caql_ros.world.floor import TOUCH
from caql_ros.world.scenario import Place, Scenario

BATCH = 256  # Goals drawn at a time, because each draw from the free floor reads all of its raster.


class EndlessGoals(Routine):
    """Every robot gets its next goal on arrival, uniform over the floor that it can reach and no teammate is bound for.

    On a floor of cells, the goals are the cells' centres. A goal to which there is no way is given up, and counted.
    """

    def __init__(self, scenario: Scenario, seed: int = 0) -> None:
        self._scenario = scenario
        self._rng = np.random.default_rng(seed)
        self._goals = np.full((len(scenario.robots), 2), np.inf)
        self._draws: dict[tuple[float, int], Iterator[np.ndarray]] = {}  # Robots of one size and region share these.
        self._dealt = 0
        self.given_up = 0
        self.last_given_up = ""

    def next_job(self, index: int) -> Job | None:
        self._goals[index] = np.inf
        apart = self._scenario.clearances + self._scenario.clearances[index]
        ground = self._scenario.grounds[index]
        draws = self._draws.setdefault(ground, self._draw(index, ground[1]))
        for _, goal in zip(range(BATCH), draws, strict=False):
            if (np.hypot(*(self._goals - goal).T) >= apart - TOUCH).all():
                self._goals[index] = goal
                self._dealt += 1
                return Job(f"goal-{self._dealt}", (Stop(Place(*goal.tolist())),), source=Source.ROUTINE)
        return None

    def give_up(self, team: Sequence[Member], problems: dict[int, Problem], disturbed: bool) -> list[int]:
        for problem in problems.values():
            self.given_up += 1
            self.last_given_up = problem.text
        return list(problems)

    def _draw(self, index: int, region: int) -> Iterator[np.ndarray]:
        space, floor = self._scenario.free_space(index), self._scenario.floor
        centres = self._cell_centres(index, region)
        while True:
            yield from (
                self._rng.choice(centres, BATCH)
                if len(centres)
                else floor.to_map(space.sample(region, BATCH, self._rng))
            )

    def _cell_centres(self, index: int, region: int) -> np.ndarray:
        """(C, 2): those at which this robot can stand. The cells' corner is the map's origin."""
        cell, floor, clearance = self._scenario.cell, self._scenario.floor, self._scenario.robots[index].clearance
        if not cell:
            return np.empty((0, 2))
        corners = floor.corners / cell
        lines = [np.arange(np.floor(low), high) + 0.5 for low, high in zip(corners.min(0), corners.max(0), strict=True)]
        centres = np.stack(np.meshgrid(*lines), -1).reshape(-1, 2) * cell
        centres = centres[floor.distance(centres, max(1.0, clearance)) >= clearance - TOUCH]
        return centres[self._scenario.free_space(index).region_of(floor.to_floor(centres)) == region]
