"""The three claims of the slides of Altabaa, Yongacoglu and Yüksel, each as one figure."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from caql_ros.games.game_file import load_game
from caql_ros.papers.analysis import Analysis
from caql_ros.papers.references import line_agreement, sampling_error
from caql_ros.team.phased_play import play_phases

RHO = 0.1  # the chance of an experiment, as in the first author's notebook of this game
START = (0, 1)  # a joint policy of `two_equilibria` from which both agents want to switch
PHASES = 10


class Curves(NamedTuple):
    """One figure, and what it says of its claim."""

    title: str
    x_label: str
    y_label: str
    x: np.ndarray
    lines: dict[str, np.ndarray]
    claim: str
    checks: dict[str, bool]
    limit: np.ndarray | None = None
    logarithmic: bool = False


def q_error(trials: int, seed: int) -> list[Curves]:
    """The theorem: as a phase grows, Q nears the true values against the other agent's perturbed baseline."""
    game, lengths = load_game("two_equilibria").game, np.array([10, 100, 1000, 10_000])
    other = np.eye(2)[START[1]] * (1 - RHO) + RHO / 2
    true = -game.payoffs[0, 0] @ other  # With β = 0, an action's value is its mean cost.
    learned = [play_phases(game, 1, length, trials, RHO, start=START, seed=seed).q[0][:, 0] for length in lengths]
    median, high = np.quantile(np.abs(np.array(learned) - true).max(axis=-1), [0.5, 0.9], axis=1)
    check = f"nine trials in ten are within {high[-1]:.2f} at T = {lengths[-1]:,}, against {high[0]:.2f} at T = 10"
    curves = Curves(
        "two_equilibria: the error of Q after one phase",
        "Steps in the phase, T",
        "Largest error of agent 1's Q",
        lengths,
        {"median": median, "90th percentile": high},
        "A long enough phase brings Q as near to its true value as is asked",
        {check: bool(high[-1] < high[0] / 10)},
        logarithmic=True,
    )
    return [curves]


def policy_dynamics(trials: int, seed: int) -> list[Curves]:
    """As phases grow, the learners' baselines follow Algorithm 2's Markov chain."""
    loaded = load_game("two_equilibria")
    chain = Analysis(loaded).absorption.chain.toarray()
    first, best = (np.ravel_multi_index(policy, (2, 2)) for policy in (START, (1, 1)))
    exact = np.array([np.linalg.matrix_power(chain, phase)[first, best] for phase in range(PHASES + 1)])
    lines = {}
    for length in (10, 30, 1000):
        played = play_phases(loaded.game, PHASES, length, trials, RHO, inertia=loaded.inertia, start=START, seed=seed)
        lines[f"T = {length:,}"] = np.logical_and(*played.policies)[..., 0].mean(axis=1)
    gap = float(np.abs(lines["T = 1,000"] - exact).max())
    curves = Curves(
        "two_equilibria from (0, 1): the better equilibrium",
        "Phase",
        "Share of trials at (1, 1)",
        np.arange(PHASES + 1),
        lines,
        "The learners' policies follow the absorbing chain of Algorithm 2",
        {f"at T = 1,000 every phase is within {gap:.3f} of it, in {trials:,} trials": gap < sampling_error(trials)},
        limit=exact,
    )
    return [curves]


def line_equilibria(trials: int, seed: int) -> list[Curves]:
    """With a quantized continuous state too, longer phases bring more trials to an equilibrium."""
    lengths = (100, 1000, 10_000)
    lines = {f"T = {length:,}": line_agreement(length, min(trials, 200), seed) for length in lengths}
    short, _, long = (line[-1] for line in lines.values())
    curves = Curves(
        "Line game: a continuous state in five cells",
        "Phase",
        "Share of trials that agree in every cell",
        np.arange(PHASES + 1),
        lines,
        "On a quantized continuous state, long phases lead to an equilibrium",
        {f"{long:.0%} of trials agree in every cell at T = 10,000, and {short:.0%} at T = 100": bool(long > short)},
    )
    return [curves]


EXPERIMENTS = (q_error, policy_dynamics, line_equilibria)
