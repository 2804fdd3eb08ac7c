"""The policy file: an `.npz` without pickle that holds the scenario and all that a team has learned.

Format 2 is format 1 plus the Pilots' memories, so a file of format 1 is read as one with none.
"""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from caql_ros.errors import InputError
from caql_ros.files import atomic_write
from caql_ros.learning.base import find_learner
from caql_ros.team.team import Team
from caql_ros.world.scenario import Scenario

FORMAT = "caql_ros policy"
VERSION = 2


def save_team(team: Team, path: str | Path) -> None:
    """Write the team. A failed write leaves an earlier file as it was."""
    write_policy(pack_team(team), path)


def pack_team(team: Team) -> dict[str, np.ndarray]:
    """A copy of all that the file holds, which another thread can write while the team goes on learning."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "scenario": team.scenario.to_dict(),
        "learner": team.learner_name,
        "steps": team.steps,
        "memories": list(team.memories),
    }
    arrays: dict[str, np.ndarray] = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    for agent in team.one_per_learner:
        arrays[f"{agent.index}/history/states"] = agent.history.states
        arrays[f"{agent.index}/history/plays"] = agent.history.plays
        arrays.update({f"{agent.index}/learner/{key}": value for key, value in agent.learner.state().items()})
    for name, memory in team.memories.items():
        arrays.update({f"memory/{name}/{key}": value for key, value in memory.items()})
    return {key: np.array(value) for key, value in arrays.items()}


def write_policy(arrays: dict[str, np.ndarray], path: str | Path) -> None:
    """Write what `pack_team` gave."""
    with atomic_write(path) as stream:
        np.savez(stream, **arrays)  # type: ignore[arg-type]


def load_team(path: str | Path, seed: int = 0, coordinator: str = "abap", scenario: Scenario | None = None) -> Team:
    """Read a team. `seed` seeds each agent's own generator.

    A `scenario` replaces the file's. It must have the same floor and robots, but may differ in goals and settings.
    """
    return unpack_team(_read(path), path, seed, coordinator, scenario)


def unpack_team(
    arrays: Mapping[str, np.ndarray], source: str | Path, seed: int, coordinator: str, scenario: Scenario | None
) -> Team:
    """The inverse of `pack_team`, as `load_team` describes it. Errors name `source`."""
    try:
        header = json.loads(arrays["header"].tobytes())
        if header["format"] != FORMAT:
            raise ValueError(f"it holds a {header['format']}")
        if header["version"] > VERSION:
            raise InputError(f"written in format {header['version']}, by a later caql_ros. Upgrade caql_ros.")
        trained = Scenario.from_dict(header["scenario"])
        if scenario and (difference := trained.difference(scenario)):
            raise InputError(f"trained on {trained.name}, and {scenario.name} has {difference}. Train on it instead.")
        find_learner(header["learner"])  # Refuses outside code, which `untrained` would take as the caller's choice.
        team = Team.untrained(scenario or trained, header["learner"], seed)
        for agent in team.one_per_learner:
            agent.learner.restore(_under(f"{agent.index}/learner/", arrays))
            agent.history.record(*(arrays[f"{agent.index}/history/{key}"][::-1] for key in ("states", "plays")))
        for agent in team.agents:
            agent.steps = header["steps"]
        team.memories = {name: _under(f"memory/{name}/", arrays) for name in header.get("memories", ())}
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{source}: not a policy file ({error}). Make one with `caql train`.") from error
    for agent in team.agents:
        agent.use(coordinator)
    return team


def _under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {key.removeprefix(prefix): value for key, value in arrays.items() if key.startswith(prefix)}


def _read(path: str | Path) -> dict[str, np.ndarray]:
    try:
        with Path(path).open("rb") as stream, np.lib.npyio.NpzFile(stream) as archive:
            return {key: archive[key] for key in archive.files}
    except OSError as error:
        raise InputError(f"{path}: the policy file cannot be read: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise InputError(
            f"{path}: cut off, damaged or not a policy file. Copy it again, or make one with `caql train`."
        ) from error
