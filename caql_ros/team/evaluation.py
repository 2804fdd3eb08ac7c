"""Monte Carlo tests of a team in the step simulator."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from caql_ros.errors import InputError
from caql_ros.files import not_one_of
from caql_ros.team.solo_driver import solo_steps
from caql_ros.team.team import Team
from caql_ros.world.simulator import StepSimulator

EPISODE_STEPS = 100  # The length of a test episode in the paper's tasks.
STARTS = ("random", "scenario")
_ROBOTS_AT_ONCE = 4000  # Over all the episodes of a batch, which bounds the memory.


@dataclass(frozen=True)
class Evaluation:
    """One entry an episode."""

    returns: np.ndarray
    crashes: np.ndarray
    """Steps that paid the crash penalty."""
    guard_stops: np.ndarray
    """Moves that were cut short, counted once a robot a step."""
    suboptimal: np.ndarray
    success: np.ndarray
    steps: np.ndarray
    """Steps until the team was first home; the episode's limit if it never was."""
    solo: np.ndarray
    """The steps that the slowest robot needed alone, from the same start. Zero for points."""
    paths: np.ndarray | None = None
    """(T + 1, E, N, 2), if traced. A team that is home stays there."""
    cuts: np.ndarray | None = None
    """(T, E, N), if traced."""

    def summary(self) -> dict[str, float | None]:
        """The means, as `caql eval --json` prints them."""
        return {
            "episodes": len(self.returns),
            "return_mean": float(self.returns.mean()),
            "return_std": float(self.returns.std()),
            "crashes_mean": float(self.crashes.mean()),
            "suboptimal_mean": float(self.suboptimal.mean()),
            "success_rate": float(self.success.mean()),
            "steps_mean": float(self.steps.mean()),
            "guard_stops_mean": float(self.guard_stops.mean()),
            "solo_steps_mean": float(self.solo.mean()) if self.solo.any() else None,
        }


def evaluate(
    team: Team,
    episodes: int = 1000,
    coordinator: str | None = None,
    seed: int = 0,
    starts: str = "random",
    trace: bool = False,
    simulator: type[StepSimulator] = StepSimulator,
    progress: Callable[[int], object] | None = None,
) -> Evaluation:
    """Play episodes without learning. `coordinator` replaces the agents' own for the test.

    Points play 100 steps, and start again whenever they get home. Discs play until they are home, for at most
    max(100, 4 × solo) steps. `progress` is told how many episodes each batch finished.
    """
    if starts not in STARTS:
        raise InputError(f"unknown starts {not_one_of(starts, STARTS)}")
    if episodes < 1:
        raise InputError("episodes must be at least 1")
    scenario, goals = team.scenario, team.agents[0].learner.goals
    if not np.array_equal(goals, scenario.goals):
        scenario = scenario.with_goals(goals)
    world = simulator(scenario, np.random.default_rng([seed, 3]))
    begin = world.random_starts(episodes) if starts == "random" else np.tile(scenario.starts, (episodes, 1, 1))
    kept = [(agent.coordinator, agent.rng) for agent in team.agents]
    size = episodes if trace else _ROBOTS_AT_ONCE // len(team.agents)
    parts = []
    try:
        for agent in team.agents:
            agent.rng = np.random.default_rng([seed, 2, agent.index])
            if coordinator:
                agent.use(coordinator)
        solo = np.zeros(episodes) if scenario.is_points else solo_steps(team, world, begin)
        for first in range(0, episodes, size):
            parts.append(_play(team, world, begin[first : first + size], solo[first : first + size], trace))
            if progress:
                progress(len(parts[-1]["steps"]))
    finally:
        for agent, own in zip(team.agents, kept, strict=True):
            agent.coordinator, agent.rng = own
        team.forget_calls()
    return Evaluation(**{key: np.concatenate([part[key] for part in parts]) for key in parts[0]}, solo=solo)


def _play(team: Team, world: StepSimulator, begin: np.ndarray, solo: np.ndarray, trace: bool) -> dict[str, np.ndarray]:
    scenario, count = world.scenario, len(begin)
    points = scenario.is_points
    totals = {key: np.zeros(count) for key in ("returns", "crashes", "guard_stops", "suboptimal", "steps")}
    limit = np.maximum(EPISODE_STEPS, 4 * solo)
    positions, paths, cuts = begin.copy(), [begin], []
    success = np.asarray(scenario.at_goal(positions).all(1) & (not points))
    team.forget_calls()
    for step in range(int(limit.max())):
        live = np.flatnonzero((step < limit) & (points | ~success))
        if not len(live):
            break
        decisions = team.decide(positions[live])
        moves = np.stack([decision.move for decision in decisions], 1)
        outcome = world.step(positions[live], moves)
        totals["returns"][live] += outcome.reward * (scenario.rewards.discount**step if points else 1)
        totals["crashes"][live] += outcome.crashed
        totals["guard_stops"][live] += outcome.cut.sum(1)
        totals["suboptimal"][live] += ~np.all([decision.game.holds(moves) for decision in decisions], 0)
        totals["steps"][live] += ~success[live]
        success[live] |= outcome.home
        positions[live] = outcome.after
        if trace:
            paths.append(positions.copy())
            cuts.append(np.zeros(positions.shape[:2], bool))
            cuts[-1][live] = outcome.cut
        if points:
            positions[outcome.home] = world.random_starts(int(outcome.home.sum()))
    traced = {"paths": np.array(paths), "cuts": np.array(cuts, bool).reshape(-1, *begin.shape[:2])} if trace else {}
    return {**totals, "success": success, **traced}
