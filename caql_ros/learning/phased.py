"""`phased`: decentralized quantized Q-learning on robots. A robot never learns from another's move."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from caql_ros.learning.base import Stage
from caql_ros.learning.coarse import coarse_partition, joint_features
from caql_ros.learning.model_free import ModelFree
from caql_ros.learning.phased_q import PhasedQ
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps

BEARINGS = 8


@dataclass(frozen=True)
class PhasedSettings:
    """One robot's `learning.phased` keys."""

    cost: str
    sees: str
    rho: float
    discount: float
    cell: float = math.inf
    phase_steps: int = 100_000
    delta: float = 1e-4
    inertia: float = 0.25

    @classmethod
    def of(cls, scenario: Scenario, robot: int) -> PhasedSettings:
        """The defaults, then the keys for all robots, then those under this robot's name."""
        keys = dict(scenario.learning.get("phased", {}))
        own = {scenario.index(name): values for name, values in keys.pop("robots", {}).items()}
        defaults = {"cost": "team", "sees": "team", "rho": 0.4} if scenario.is_points else DISC_DEFAULTS
        return cls(**{"discount": scenario.rewards.discount, **defaults, **keys, **own.get(robot, {})})


DISC_DEFAULTS = {"cost": "own", "sees": "nearest", "rho": 0.8}


class Phased(ModelFree):
    """One robot's baseline policies, one a leg, and this phase's Q."""

    parallel = 1000

    def __init__(self, scenario: Scenario, robot: int, rng: np.random.Generator) -> None:
        super().__init__(scenario, robot, rng)
        self.settings = settings = PhasedSettings.of(scenario, robot)
        self.default_steps = 10 * int(settings.phase_steps)
        self._seen = list(range(len(scenario.robots))) if settings.sees == "team" else [robot]
        self.partitions = [coarse_partition(scenario, k, settings.cell) for k in self._seen]
        cells = math.prod(p.size for p in self.partitions) * (BEARINGS + 1 if settings.sees == "nearest" else 1)
        self.check_size(cells * scenario.n_moves, "Set `learning.phased.sees` to `nearest`, or use `replay`.")
        first = rng.integers(scenario.n_moves, size=(len(self.legs), cells))
        self.core = PhasedQ(first, scenario.n_moves, settings.discount, settings.rho, settings.delta, settings.inertia)
        self.steps_into_phase = 0

    def quantize(self, positions: np.ndarray) -> np.ndarray:
        """y = qⁱ(x), (E,), at positions (E, N, 2)."""
        local = self.scenario.floor.to_floor(positions)
        cells = joint_features(self.partitions, local[:, self._seen]).cells[:, 0]
        return cells * (BEARINGS + 1) + self._bearing(local) if self.settings.sees == "nearest" else cells

    def _bearing(self, local: np.ndarray) -> np.ndarray:
        """The compass point of the nearest teammate, or `BEARINGS` if none could be met in one step."""
        scenario = self.scenario
        offsets = local - local[:, self.robot, None]
        reach = scenario.clearances + [robot.step[1] for robot in scenario.robots]
        gaps = np.hypot(offsets[..., 0], offsets[..., 1]) - reach - reach[self.robot]
        gaps[:, self.robot] = np.inf
        x, y = offsets[np.arange(len(local)), gaps.argmin(axis=1)].T
        point = np.rint(np.arctan2(y, x) * (BEARINGS / math.tau)).astype(int) % BEARINGS
        return np.where(gaps.min(axis=1) < 0, point, BEARINGS)

    def values(self, positions: np.ndarray) -> Stage:
        """A game of one, in which only the baseline's move is best."""
        baseline = self.core.policy[self.leg, self.quantize(positions)]
        return Stage(np.full((len(positions), 1), self.robot), 100.0 * np.eye(self.scenario.n_moves)[baseline])

    def explore(self, positions: np.ndarray, robot: int, rng: np.random.Generator) -> np.ndarray:
        """The baseline's move, or with probability ρ a uniform one."""
        return self.core.act(self.quantize(positions)[:, None], self.core.experiments(len(positions), rng))[:, self.leg]

    def learn(self, steps: Steps) -> None:
        """Update Q from the own moves and costs, and end the phase when it has had its steps."""
        rewards, goes_on, after = self.team_rewards(steps)
        if self.settings.cost == "own":
            rewards, goes_on = self._own_rewards(steps), np.ones_like(goes_on)
        here, there = self.quantize(steps.before)[:, None], self.quantize(after)[:, None]
        columns = (here, steps.moves[:, self.robot, None], -rewards, there, goes_on)
        done = 0
        while done < len(rewards):
            count = min(len(rewards) - done, max(int(self.settings.phase_steps) - self.steps_into_phase, 0))
            self.core.learn(*(column[done : done + count] for column in columns))
            done, self.steps_into_phase = done + count, self.steps_into_phase + count
            if self.steps_into_phase >= self.settings.phase_steps:
                self.core.end_phase(self.rng)
                self.steps_into_phase = 0

    def _own_rewards(self, steps: Steps) -> np.ndarray:
        """(T, L): the goal reward for every step at the own goal, and the crash penalty for an own move cut short."""
        rewards = self.scenario.rewards
        there = self.scenario.at_goal(steps.after[:, None], self.legs)[..., self.robot]
        return rewards.goal * there + rewards.crash * steps.cut[:, self.robot, None]

    def state(self) -> dict[str, np.ndarray]:
        """The baselines, and the phase so far."""
        tables = {name: getattr(self.core, name).copy() for name in ("policy", "q", "visits")}
        return {**tables, "steps_into_phase": np.array(self.steps_into_phase)}

    def restore(self, state: Mapping[str, np.ndarray]) -> None:
        """Go on where the saved phase stood."""
        for name in ("policy", "q", "visits"):
            getattr(self.core, name)[:] = state[name]
        self.steps_into_phase = int(state["steps_into_phase"])
