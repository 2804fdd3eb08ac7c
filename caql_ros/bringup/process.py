"""One entry of the process plan."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from enum import Enum

from caql_ros.ros.settings import Settings

# `python -m MODULE`, without the current folder on the path, where a user's `secrets.py` would replace Python's own.
# Python 3.10 has no `-P` to say so.
_RUN_MODULE = (
    "import sys; sys.path[:] = filter(None, sys.path); import runpy; "
    "runpy.run_module(sys.argv.pop(1), run_name='__main__', alter_sys=True)"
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


def node(module: str, settings: Settings, robot: str | None = None, on_exit: OnExit = OnExit.FAIL) -> Process:
    """The process of one of our nodes, such as `ros.guard`, whose module calls `run_node`."""
    robots = [robot] if robot else []
    command = [sys.executable, "-c", _RUN_MODULE, f"caql_ros.{module}", str(settings.folder), *robots]
    name = "_".join([*robots, module.rpartition(".")[2]])
    # The standby stops the base when the guard cannot, so no one signal may reach both.
    return Process(name, command, on_exit, ours=True, apart=module == "ros.standby")
