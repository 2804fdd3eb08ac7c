"""A game's closed-form analysis, beside what the phased learner really does in it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from caql_ros.errors import InputError
from caql_ros.games.absorption import Absorption
from caql_ros.games.best_replies import best_replies
from caql_ros.games.finite import FiniteGame
from caql_ros.games.game_file import GameFile
from caql_ros.games.policy_chain import inertial
from caql_ros.games.response_graph import is_weakly_acyclic, longest_path
from caql_ros.team.phased_play import play_phases

MOST_PHASES = 200  # Bounds the learner's run where the chain is very slow to end.


class Analysis:
    """Algorithm 2 with inertia on one game, from a uniform start or from one joint policy (a number an agent)."""

    def __init__(self, loaded: GameFile, start: tuple[int, ...] | None = None) -> None:
        self.game, self.agents, self.inertia = loaded
        self.start = start
        counts = self.game.n_policies
        if start is not None and (
            len(start) != len(counts) or not all(0 <= s < c for s, c in zip(start, counts, strict=True))
        ):
            raise InputError(f"start: give one number an agent, from 0 and below {', '.join(map(str, counts))}.")
        self.replies = best_replies(self.game)
        self.absorption = Absorption(self.replies, inertial(self.inertia))
        self.probabilities = self.absorption.probabilities(start)

    def actions(self, joint_policy: int) -> list[Any]:
        """Each agent's action in a matrix game; else each agent's list of actions, one a state."""
        return _actions(self.game, np.array([joint_policy]))[0]

    def summary(self) -> dict[str, Any]:
        """The closed form, as plain data."""
        found, count = self.absorption, len(self.absorption.equilibria)
        times = found.mean_times.reshape(found.shape)
        return {
            "agents": self.agents,
            "joint_policies": times.size,
            "equilibria": _actions(self.game, found.equilibria),
            "probability": self.probabilities[:count].tolist(),
            "cycles": [_actions(self.game, cycle) for cycle in found.cycles],
            "cycle_probability": self.probabilities[count:].tolist(),
            "mean_time": float(times.mean() if self.start is None else times[self.start]),
            "weakly_acyclic": is_weakly_acyclic(self.replies),
            "longest_path": longest_path(self.replies),
            "longest_path_to_any_equilibrium": longest_path(self.replies, bias=True),
        }

    def phases_to_settle(self) -> int:
        """Enough updates for nearly every trial of the ideal process to reach a closed class."""
        return min(MOST_PHASES, 2 + math.ceil(5 * self.absorption.mean_times.max()))

    def observe(self, trials: int, phases: int, phase_steps: int, **learner: Any) -> dict[str, Any]:
        """Where the phased learner's trials end. `learner` is passed to `play_phases`."""
        game, count = self.game, len(self.absorption.equilibria)
        start = self.start and [game.policy(agent, np.array(number)) for agent, number in enumerate(self.start)]
        played = play_phases(game, phases, phase_steps, trials, inertia=self.inertia, start=start or None, **learner)
        numbers = [game.policy_number(agent, policies[-1]) for agent, policies in enumerate(played.policies)]
        ended = np.bincount(np.ravel_multi_index(numbers, game.n_policies), minlength=len(self.absorption.ends))
        shares = self.absorption.shares(ended)
        return {
            "trials": trials,
            "phases": phases,
            "observed": (shares[:count] / trials).tolist(),
            "cycle_observed": (shares[count:] / trials).tolist(),
            "observed_elsewhere": float((trials - shares.sum()) / trials),
        }


def _actions(game: FiniteGame, joint_policies: np.ndarray) -> list[list[Any]]:
    numbers = np.unravel_index(joint_policies, game.n_policies)
    actions = np.stack([game.policy(agent, number) for agent, number in enumerate(numbers)], axis=1)
    return (actions[..., 0] if game.n_states == 1 else actions).tolist()
