"""The reference cases of the phased learner and of BAP. Each function takes a number of trials and a seed."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from caql_ros.coordination.bap import play_bap
from caql_ros.games.finite import matrix_game
from caql_ros.games.game_file import load_game
from caql_ros.games.line import LineGame
from caql_ros.papers.analysis import Analysis
from caql_ros.team.phased_play import play_phases

INERTIA = (0.25, 0.75)


class Reference(NamedTuple):
    case: str
    reference: str
    ours: str
    agrees: bool


def sampling_error(trials: int) -> float:
    """Three standard deviations of a share of this many trials, at its widest."""
    return 3 * (0.25 / trials) ** 0.5


def _exact(values: list[float]) -> str:
    return ", ".join(f"{value:.10g}" for value in values)


def _close(ours: Any, reference: Any, tolerance: float = 1e-9) -> bool:
    return bool(np.allclose(ours, reference, rtol=0, atol=tolerance))


def closed_forms(trials: int, seed: int) -> list[Reference]:
    """Algorithm 2 on the notebooks' three games, and the learner on the first."""
    rows = []
    for start, text, expected in (((0, 1), "1/4, 3/4", [1 / 4, 3 / 4]), ((1, 0), "3/4, 1/4", [3 / 4, 1 / 4])):
        found = Analysis(load_game("two_equilibria"), start).summary()
        case = f"`two_equilibria` from {start}: to (0, 0), (1, 1); mean time"
        ours = f"{_exact(found['probability'])}; {_exact([found['mean_time']])}"
        agrees = _close([*found["probability"], found["mean_time"]], [*expected, 8 / 5])
        rows.append(Reference(case, f"{text}; 8/5", ours, agrees))
    seen = Analysis(load_game("two_equilibria"), (0, 1)).observe(10 * trials, 10, 1000, seed=seed)["observed"]
    agrees = _close(seen, [0.254, 0.746], 0.004 + sampling_error(10 * trials))  # Theirs is 0.004 off the closed form.
    rows.append(Reference(f"The learner from (0, 1), {10 * trials:,} trials", "0.254, 0.746", _exact(seen), agrees))
    thirds = Analysis(load_game("three_equilibria")).summary()["probability"]
    case = "`three_equilibria`: to (0, 0), (1, 2), (2, 1)"
    rows.append(Reference(case, "1/3 each", _exact(thirds), _close(thirds, 1 / 3)))
    game = load_game("all_or_nothing")
    ones = [Analysis(game._replace(inertia=(each,) * 3)).probabilities[-1] for each in (1 / 9, 1 / 3, 2 / 3)]
    case = "`all_or_nothing`: to all 1 at λ = 1/9, 1/3, 2/3"
    return [*rows, Reference(case, "0.13, 1/6, 0.225", _exact(ones), _close(ones, [0.13, 1 / 6, 0.225]))]


def one_state(trials: int, seed: int) -> list[Reference]:
    """What the step size 1 / (1 + n) leaves of Q = (100, 200) after one phase."""
    played = play_phases(matrix_game([0, 100], discount=0.5), 1, 100_000, min(trials, 100), rho=1.0, seed=seed)
    low, high = -played.q[0].mean(axis=(0, 1))
    case = "One state, rewards 0 and 100, β = 0.5: Q after 10⁵ steps"
    return [Reference(case, "98.99, 198.99", f"{low:.2f}, {high:.2f}", _close([low, high], [98.99, 198.99], 0.05))]


def line_game(trials: int, seed: int) -> list[Reference]:
    """How often the two agents end up agreeing. The phases are as long as the notebook's only at 1,000 trials."""
    steps, trials = 100 * trials, min(trials, 200)
    agree = line_agreement(steps, trials, seed)[-1]
    case = f"Line game, 10 phases of {steps:,}: the agents agree in every cell"
    return [Reference(case, "in their one trial", f"in {agree:.1%} of {trials} trials", bool(agree > 0.5))]


def line_agreement(phase_steps: int, trials: int, seed: int) -> np.ndarray:
    """The share of trials in which the line game's agents agree in every cell, at the start and after each phase."""
    first, second = play_phases(LineGame(), 10, phase_steps, trials, rho=0.2, inertia=INERTIA, seed=seed).policies
    return (first == second).all(axis=-1).mean(axis=1)


def bap_games(trials: int, seed: int) -> list[Reference]:
    """BAP on the two games in which independent learners tend to miss the optimum."""
    rows = []
    for name in ("climbing", "penalty"):
        payoffs = load_game(name).game.payoffs[0, 0]
        last = play_bap(payoffs, trials=trials, seed=seed)[-1]
        optimal = int(np.sum(payoffs[tuple(last.T)] == payoffs.max()))
        case = f"BAP on `{name}`: trials that end at {payoffs.max():g}"
        rows.append(Reference(case, "all", f"{optimal:,} of {trials:,}", optimal == trials))
    return rows


CASES = (line_game, closed_forms, one_state, bap_games)
