"""One entry of the process plan."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from caql_ros.ros.settings import PARAMETERS, Settings

# Calls a module's `main`, without the current folder on the path, where a user's `secrets.py` would replace Python's
# own. Python 3.10 has no `-P` to say so.
_RUN_MAIN = (
    "import sys; sys.path[:] = filter(None, sys.path); import importlib; "
    "importlib.import_module(sys.argv.pop(1)).main()"
)


class OnExit(Enum):
    """What it means when a process exits before it is told to."""

    FAIL = "the run fails"
    END = "the run ends, and fails unless the status is 0"
    CONTINUE = "the run goes on if the status is 0, and fails otherwise"
    RESTART = "it starts again if a signal ended it, and the run fails if an error did or it keeps dying"
    IGNORE = "nothing"


@dataclass(frozen=True)
class Process:
    """A program to start, with what it adds to the run's environment."""

    name: str
    command: list[str]
    on_exit: OnExit = OnExit.FAIL
    environment: dict[str, str] = field(default_factory=dict)
    after: str | None = None  # A process that must have ended well before this one starts.
    ours: bool = False  # Whether its exit status still tells of a failure once it has been told to end.
    advice: str = ""  # What a user can do if it fails.
    apart: bool = False  # Whether it must outlive a signal to the others' process group, such as Ctrl-Z.
    delay: float = 0.0  # Seconds to wait before it starts.

    @property
    def argv(self) -> list[str]:
        """The command, made to end with the process that starts it, however that dies."""
        wait = ["sh", "-c", 'sleep "$0"; exec "$@"', f"{self.delay:g}"] if self.delay else []
        return ["setpriv", "--pdeathsig", "TERM", *wait, *self.command]


def program(module: str, name: str, arguments: list[str], on_exit: OnExit) -> Process:
    """The process that runs the `main` of one of our modules, such as `bringup.trainer`."""
    return Process(name, [sys.executable, "-c", _RUN_MAIN, f"caql_ros.{module}", *arguments], on_exit, ours=True)


def node(module: str, settings: Settings, robot: str | None = None, on_exit: OnExit = OnExit.FAIL) -> Process:
    """The process of one of our nodes, such as `ros.guard`, with the run's parameters."""
    aboard = ["-r", f"__ns:=/{robot}", "-p", f"robot:='{robot}'"] if robot else []
    name = "_".join(filter(None, [robot, module.rpartition(".")[2]]))
    process = program(module, name, [*_parameters(settings), *aboard], on_exit)
    # The standby stops the base when the guard cannot, so no one signal may reach both.
    return replace(process, apart=module == "ros.standby")


def hosted(settings: Settings, robots: Sequence[str]) -> Process:
    """The one process of these simulated robots' guards and agents."""
    return program("ros.robots", f"{robots[0]}_to_{robots[-1]}", [*robots, *_parameters(settings)], OnExit.RESTART)


def _parameters(settings: Settings) -> list[str]:
    return ["--ros-args", "--params-file", str(settings.folder / PARAMETERS)]
