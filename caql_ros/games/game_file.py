"""Reading a game file."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from caql_ros.errors import InputError
from caql_ros.files import CONFIG, not_one_of, read_yaml, validate
from caql_ros.games.best_replies import check_size
from caql_ros.games.finite import FiniteGame

DEFAULT_INERTIA = 0.5
MAX_AGENTS = 16
MAX_PAYOFF = 1e100


class GameFile(NamedTuple):
    game: FiniteGame
    agents: list[str]
    inertia: tuple[float, ...]


def load_game(name_or_path: str | Path) -> GameFile:
    """Read a built-in game by its stem, or any other by its path."""
    builtin = {path.stem: path for path in sorted((CONFIG / "games").glob("*.yaml"))}
    path = builtin.get(str(name_or_path), Path(name_or_path))
    if not path.suffix and not path.exists():
        raise InputError(f"no file or built-in game {not_one_of(str(name_or_path), list(builtin))}")
    data = read_yaml(path)
    validate(data, read_yaml(CONFIG / "schema" / "game.yaml"), path)
    try:
        return _resolve(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _resolve(data: dict[str, Any]) -> GameFile:
    named, stochastic = isinstance(data["payoffs"], dict), "transitions" in data
    tables = (
        {f"payoffs.{name}": table for name, table in data["payoffs"].items()} if named else {"payoffs": data["payoffs"]}
    )
    shape = _shape(next(iter(tables.values())))
    n_actions = shape[stochastic:]
    if not 0 < len(n_actions) <= MAX_AGENTS or 0 in shape or (named and len(tables) != len(n_actions)):
        levels = len(tables) if named else f"1 to {MAX_AGENTS}"
        raise InputError(
            f"payoffs: give lists that are not empty, nested one level an agent ({levels})"
            + (", inside one level for the state." if stochastic else ". A level for the state needs `transitions`.")
        )
    full = (shape[0] if stochastic else 1, *n_actions)
    check_size(n_actions, full[0])
    agents = [str(name) for name in data["payoffs"]] if named else [f"agent{k + 1}" for k in range(len(n_actions))]
    payoffs = np.array([_table(table, shape, key) for key, table in tables.items()], dtype=float).reshape(-1, *full)
    transitions = _transitions(data["transitions"], full) if stochastic else np.ones((*full, 1))
    discounts = _each(data.get("discount", 0.0), agents, "discount")
    game = FiniteGame(np.broadcast_to(payoffs, (len(agents), *full)).copy(), transitions, discounts)
    return GameFile(game, agents, _each(data.get("inertia", DEFAULT_INERTIA), agents, "inertia"))


def _shape(table: Any) -> tuple[int, ...]:
    """The shape that the first entries of a nested list promise."""
    shape: list[int] = []
    while isinstance(table, list) and len(shape) <= MAX_AGENTS + 1:
        shape.append(len(table))
        table = table[0] if table else None
    return tuple(shape)


def _table(table: Any, shape: tuple[int, ...], key: str) -> Any:
    """The nested list, once it is known to hold numbers in this shape."""
    if not shape:
        if type(table) not in (int, float) or not abs(table) <= MAX_PAYOFF:
            raise InputError(f"{key}: {table!r:.40} is not a finite number. Separate numbers with commas.")
    elif not isinstance(table, list) or len(table) != shape[0]:
        raise InputError(f"{key}: give a list of {shape[0]} entries, not {table!r:.60}.")
    else:
        for index, entry in enumerate(table):
            _table(entry, shape[1:], f"{key}[{index}]")
    return table


def _transitions(table: Any, shape: tuple[int, ...]) -> np.ndarray:
    chances = np.array(_table(table, (*shape, shape[0]), "transitions"), dtype=float)
    totals = chances.sum(axis=-1, keepdims=True)
    wrong = np.argwhere(((chances < 0) | (np.abs(totals - 1) > 1.001e-3)).any(axis=-1))  # 0.333 is a third
    if len(wrong):
        where = "".join(f"[{index}]" for index in wrong[0])
        raise InputError(
            f"transitions{where}: give probabilities that sum to 1, not {chances[tuple(wrong[0])].tolist()}."
        )
    return chances / totals


def _each(value: Any, agents: list[str], key: str) -> tuple[float, ...]:
    """One number an agent, from one for all, a list, or a mapping by name."""
    if isinstance(value, dict):
        by_name = {str(name): number for name, number in value.items()}
        for name in by_name.keys() - agents:
            raise InputError(f"{key}: unknown agent {not_one_of(name, agents)}")
        value = [by_name[name] for name in agents if name in by_name]
    values = value if isinstance(value, list) else [value] * len(agents)
    if len(values) != len(agents):
        raise InputError(f"{key}: give one number for all, or one for each of {', '.join(agents)}.")
    return tuple(map(float, values))
