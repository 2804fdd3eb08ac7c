"""Phased learners play any game that follows the `Game` protocol, in many trials at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.errors import InputError
from caql_ros.games.protocol import Game
from caql_ros.learning.phased_q import PhasedQ

CHUNK = 12_000  # Agent steps that are played before they are learned from: few enough to stay in the cache.


class Phases(NamedTuple):
    """One array an agent."""

    policies: list[np.ndarray]  # (phases + 1, trials, cells): the baseline before each phase, and after the last
    q: list[np.ndarray]  # (trials, cells, actions): the costs-to-go at the end of the last phase


def play_phases(
    game: Game,
    phases: int,
    phase_steps: int,
    trials: int = 1,
    rho: ArrayLike = 0.1,
    delta: ArrayLike = 1e-4,
    inertia: ArrayLike = 0.5,
    start: Sequence[ArrayLike] | None = None,
    seed: int = 0,
    progress: Callable[[int], object] = lambda phases: None,
) -> Phases:
    """Let every agent of `game` learn alone.

    `rho`, `delta` and `inertia` are one number, or one an agent. `start` gives each agent's first baseline, as
    anything that broadcasts to (trials, cells); by default it is uniform.
    """
    if min(phases, phase_steps, trials) < 1:
        raise InputError("phases, phase_steps and trials must each be at least 1.")
    rng = np.random.default_rng(seed)
    agents = len(game.n_actions)
    policy = np.zeros((agents, trials, max(game.n_cells)), dtype=int)
    for agent, (actions, cells) in enumerate(zip(game.n_actions, game.n_cells, strict=True)):
        policy[agent, :, :cells] = rng.integers(actions, size=(trials, cells)) if start is None else start[agent]
        _check_range(f"start: the actions of agent {agent}", policy[agent], actions - 1)
    for name, value, most in (("rho", rho, 1), ("delta", delta, np.inf), ("inertia", inertia, 1)):
        _check_range(name, value, most)
    settings = (game.n_actions, game.discounts, rho, delta, inertia)
    learners = PhasedQ(
        policy.reshape(agents * trials, -1), *(np.repeat(np.broadcast_to(s, agents), trials) for s in settings)
    )
    states, baselines, chunk = game.start(trials, rng), [policy], max(1, CHUNK // (agents * trials))
    for _ in range(phases):
        for done in range(0, phase_steps, chunk):
            states = _play(game, learners, states, min(chunk, phase_steps - done), rng)
        q = np.moveaxis(learners.q, 0, -1).reshape(*policy.shape, -1)
        learners.end_phase(rng)
        baselines.append(learners.policy.reshape(policy.shape))
        progress(1)
    history = np.array(baselines)
    return Phases(
        [history[:, agent, :, :cells] for agent, cells in enumerate(game.n_cells)],
        [q[agent, :, :cells, : game.n_actions[agent]] for agent, cells in enumerate(game.n_cells)],
    )


def _play(game: Game, learners: PhasedQ, states: np.ndarray, steps: int, rng: np.random.Generator) -> np.ndarray:
    """Play some steps and then learn from them, which is the same as interleaving: a phase's policy ignores Q."""
    agents, trials = len(game.n_actions), len(states)
    cells = np.empty((steps + 1, agents, trials), dtype=int)
    seen = cells.reshape(steps + 1, -1)
    actions = learners.experiments(steps, rng)
    joint = actions.reshape(steps, agents, trials)
    path = [states]
    for t in range(steps + 1):
        for agent in range(agents):
            cells[t, agent] = game.quantize(agent, path[t])
        if t < steps:
            actions[t] = learners.act(seen[t], actions[t])
            path.append(game.step(path[t].copy(), joint[t], rng))
    for agent, count in enumerate(game.n_cells):
        _check_range(f"quantize: the cells of agent {agent}", cells[:, agent], count - 1)
    visited = np.concatenate(path)
    costs = game.costs(visited[:-trials], joint.swapaxes(0, 1).reshape(agents, -1), visited[trials:])
    costs = np.broadcast_to(costs, (agents, steps * trials)).reshape(agents, steps, trials)
    learners.learn(seen[:-1], actions, costs.swapaxes(0, 1).reshape(steps, -1), seen[1:])
    return path[-1]


def _check_range(name: str, values: ArrayLike, most: float) -> None:
    if not 0 <= np.min(values) <= np.max(values) <= most:
        raise InputError(f"{name} must lie between 0 and {most}.")
