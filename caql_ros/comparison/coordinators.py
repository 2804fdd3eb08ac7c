"""Coordinators by name: the built-in ones, and a user's own."""

from __future__ import annotations

import inspect

import numpy as np

from caql_ros.coordination.virtual_game import VirtualGame
from caql_ros.errors import InputError
from caql_ros.files import not_one_of
from caql_ros.learning import plugins
from caql_ros.team.agent import COORDINATORS, Agent


def use_coordinator(agent: Agent, name: str) -> None:
    """Give an agent a built-in coordinator, or the one that `module:Class` makes from the agent."""
    if name in COORDINATORS:
        agent.use(name)
    elif ":" in name:
        agent.coordinator = _Own(name, agent)
    else:
        raise InputError(f"unknown coordinator {not_one_of(name, COORDINATORS)} Name your own as module:Class.")


class _Own:
    """A user's coordinator. A wrong answer would fail deep in the simulator, so each is checked here."""

    def __init__(self, name: str, agent: Agent) -> None:
        maker = plugins.find(name, "coordinator")
        if not callable(getattr(maker, "choose", None)):
            raise InputError(f"coordinator '{name}' is not a class with `choose(game, states, rng)`.")
        try:
            inspect.signature(maker).bind(agent)
        except TypeError as error:
            raise InputError(f"coordinator '{name}' needs `__init__(self, agent)`.") from error
        self._name, self._coordinator = name, maker(agent)

    def choose(self, game: VirtualGame, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        moves = np.asarray(self._coordinator.choose(game, states, rng))
        if moves.shape != (len(states),) or moves.dtype.kind not in "iu" or not np.isin(moves, range(game.moves)).all():
            raise InputError(
                f"coordinator '{self._name}' must choose an integer from 0 to {game.moves - 1} for each of "
                f"{len(states)} episodes. It gave {moves.dtype} of the shape {moves.shape}: {moves.ravel()[:3]} ..."
            )
        return moves.astype(int)
