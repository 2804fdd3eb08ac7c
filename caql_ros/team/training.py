"""Training a team in the step simulator, or from recorded steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from caql_ros.team.team import Team
from caql_ros.world.scenario import Scenario
from caql_ros.world.simulator import Outcome, StepSimulator
from caql_ros.world.steps import Steps

_PLAYS_AT_ONCE = 100  # Plays of one batch cannot follow each other, so a batch is a small part of the history.


def train(
    scenario: Scenario,
    steps: int | None = None,
    learner: str | None = None,
    seed: int = 0,
    experience: Steps | None = None,
    progress: Callable[[int], object] | None = None,
) -> Team:
    """A new team that has learned as `learn` says."""
    return learn(Team.untrained(scenario, learner, seed), steps, seed, experience, progress)


def learn(
    team: Team,
    steps: int | None = None,
    seed: int = 0,
    experience: Steps | None = None,
    progress: Callable[[int], object] | None = None,
) -> Team:
    """Let a team learn from `steps` more team steps of its learning policy, or else from `experience`.

    `progress` is told how many steps each batch added.
    """
    steps = team.agents[0].learner.default_steps if steps is None else steps
    simulator = StepSimulator(team.scenario, np.random.default_rng([seed, 0]))
    for batch in _explore(team, simulator, steps) if experience is None else [experience]:
        team.observe(batch)
        if progress:
            progress(len(batch.moves))
    team.refit()
    if not team.agents[0].learner.interleaved:
        _make_virtual_plays(team)
    team.forget_calls()
    return team


def restarted(simulator: StepSimulator, outcome: Outcome) -> np.ndarray:
    """The positions after a step, with each episode that got home at a new random start."""
    positions = outcome.after.copy()
    if outcome.home.any():
        positions[outcome.home] = simulator.random_starts(int(outcome.home.sum()))
    return positions


def _explore(team: Team, simulator: StepSimulator, steps: int) -> Iterator[Steps]:
    """Drive by the learning policy. An episode that gets home starts again."""
    learner = team.agents[0].learner
    positions = simulator.random_starts(min(learner.parallel, steps))
    while steps > 0:
        positions = positions[:steps]
        if learner.interleaved:
            moves, plays = np.stack([decision[:2] for decision in team.decide(positions, explore=True)], -1)
        else:
            moves = plays = np.stack([a.learner.explore(positions, a.index, a.rng) for a in team.agents], 1)
        outcome = simulator.step(positions, moves)
        yield Steps(positions, moves, outcome.after, outcome.cut, plays)
        steps -= len(positions)
        positions = restarted(simulator, outcome)


def _make_virtual_plays(team: Team) -> None:
    """Replace the history's random moves by virtual plays of ABAP at the same states, now that Q is known."""
    positions = team.agents[0].history.states[::-1, :, :2]
    for agent in team.one_per_learner:
        agent.history.clear()
    for start in range(0, len(positions), _PLAYS_AT_ONCE):
        batch = positions[start : start + _PLAYS_AT_ONCE]
        team.forget_calls()
        plays = team.act(batch)
        for agent in team.one_per_learner:
            agent.remember(batch, plays)
