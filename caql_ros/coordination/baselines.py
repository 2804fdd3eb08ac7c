"""The two controllers that the paper sets beside ABAP (section 6)."""

from __future__ import annotations

import numpy as np

from caql_ros.coordination.virtual_game import VirtualGame, draw_from


class Central:
    """Plays its part of the best joint move. With one shared Q, that is what a central controller would order."""

    def choose(self, game: VirtualGame, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """(E,) own moves."""
        return game.greedy


class Uncoordinated:
    """Plays its part of a joint move that it draws from the ε-optimal set by itself."""

    def choose(self, game: VirtualGame, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """(E,) own moves."""
        return draw_from(game.optimal.reshape(len(states), -1), rng) // game.optimal.shape[2]
