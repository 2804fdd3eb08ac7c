"""A run's settings. All but the scenario itself are the ROS parameters of every node."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from caql_ros.errors import InputError, RunError, explain

if TYPE_CHECKING:
    from caql_ros.world.scenario import Scenario

SUMMARY = "summary.json"
ERROR = ".error"
PARAMETERS = "parameters.yaml"
FROZEN = "scenario.resolved"  # The checked scenario as JSON, so that editing its file cannot change a run under way.
FOLDER_VARIABLE = "CAQL_RUN_FOLDER"  # Set by a plan, which gathers its processes' errors there.

# Each parameter's default, which gives its type, and its description. An empty string is no value.
DECLARED: dict[str, tuple[Any, str]] = {
    "scenario": ("", "A built-in scenario's name, or a scenario file"),
    "folder": ("", "The run's own files. A hub that starts again on the same folder goes on with the same run."),
    "backend": ("real", "real; or under `caql run`, the simulator: builtin, gazebo or classic"),
    "laps": (0, "The hub ends the run after this many laps; 0 for no limit"),
    "steps": (0, "The hub ends the run after this many steps of 2 s; 0 for no limit"),
    "explore": (0, "Steps of 2 s for which the team explores first"),
    "speed": (1.0, "A simulation's multiple of real time; 0 for as fast as is safe"),
    "seed": (0, "Seeds everything that is drawn"),
    "coordinator": ("abap", "How each agent chooses its move: abap, central or uncoordinated. The hub's counts."),
    "learner": ("", "Without a policy: replay, online, phased or module:Class"),
    "learn": (True, "Whether an agent learns. False at the hub stops all."),
    "policy": ("", "The file that an agent without a checkpoint starts from"),
    "train_steps": (-1, "Steps of training for a learner that needs it; -1 for the learner's default"),
    "checkpoints": ("", "A folder where each agent keeps what it has learned as NAME.npz, and resumes from"),
    "record": ("", "A new folder, for the monitor's record of the run"),
    "localization": ("", "A guard's pose source, in place of the scenario's: odom, mocap or amcl"),
}
_CHOICES = {"coordinator": ("abap", "central", "uncoordinated"), "localization": ("odom", "mocap", "amcl")}
_PATHS = ("folder", "policy", "checkpoints", "record")


@dataclass(frozen=True)
class Settings:
    """The checked scenario and the resolved options of `caql run` or `caql robot`. `DECLARED` describes them."""

    scenario: Scenario
    folder: Path  # Made for this run, readable by this user alone, and removed at the end.
    backend: str = "real"
    laps: int = 0
    steps: int = 0
    explore: int = 0
    speed: float = 1.0
    headless: bool = False
    rviz: bool = False
    seed: int = 0
    coordinator: str = "abap"
    learner: str | None = None
    learn: bool = True
    policy: Path | None = None
    train_steps: int | None = None
    checkpoints: Path | None = None
    record: Path | None = None
    localization: str | None = None

    @property
    def simulated(self) -> bool:
        """Whether the robots are simulated. Then `/NAME/odom` is the true pose, stamped with the run's clock."""
        return self.backend != "real"

    @property
    def trained_file(self) -> Path:
        """Where the trainer leaves the policy."""
        return self.folder / "policy.npz"

    def save(self) -> None:
        """Write the scenario and the nodes' parameter file into the run's folder."""
        (self.folder / FROZEN).write_text(json.dumps(self.scenario.to_dict()))
        values = {**vars(self), "scenario": self.folder / FROZEN}
        given = {name: values[name] for name in DECLARED if values[name] is not None}
        content = json.dumps({"/**": {"ros__parameters": given}}, default=str, ensure_ascii=False, indent=1)
        (self.folder / PARAMETERS).write_text(content, encoding="utf-8")

    @staticmethod
    def load(folder: str | Path) -> Settings:
        """Read what `save` wrote, in a process that is no node."""
        content = json.loads(Path(folder, PARAMETERS).read_text(encoding="utf-8"))
        return Settings.from_parameters(content["/**"]["ros__parameters"])

    @staticmethod
    def from_parameters(given: Mapping[str, Any]) -> Settings:
        """The settings that these ROS parameters stand for. Raises `InputError` for one that makes no sense."""
        values: dict[str, Any] = {}
        for name, (default, description) in DECLARED.items():
            value = given.get(name, default)
            if value != default and not _fits(name, value, default):
                raise InputError(f"the parameter {name} cannot be {value!r}. {description}.")
            if value != default:
                values[name] = Path(value) if name in _PATHS else value
        if "scenario" not in values:
            raise InputError("the parameter scenario is missing. Add `--ros-args -p scenario:=FILE`.")
        # Only a plan keeps a simulation's discovery to this machine, and a simulation arms itself.
        if "backend" in values and Path(values["scenario"]).name != FROZEN:
            raise InputError("a node on its own serves real robots. Simulate with `caql run` or a launch file.")
        return Settings(**{**values, "scenario": _read_scenario(values["scenario"])})


def _fits(name: str, value: Any, default: Any) -> bool:
    if isinstance(default, str):
        return isinstance(value, str) and value in _CHOICES.get(name, [value])
    return type(value) in (type(default), int if isinstance(default, float) else None) and value >= 0


@cache  # The nodes of one process share it.
def _read_scenario(source: str) -> Scenario:
    """The supervisor imports this module and does without NumPy, and a guard under a plan does without SciPy."""
    if Path(source).name == FROZEN:
        from caql_ros.world.scenario import Scenario

        return Scenario.from_dict(json.loads(Path(source).read_text()))
    from caql_ros.world.scenario_file import load_scenario

    return load_scenario(source)


@contextmanager
def failing_the_run() -> Iterator[None]:
    """Turn an error that is meant for the user into this process's exit, and leave its message for the plan."""
    try:
        yield
    except (InputError, RunError, OSError) as error:
        if folder := os.environ.get(FOLDER_VARIABLE):
            Path(folder, f"{os.getpid()}{ERROR}").write_text(explain(error))
        else:
            print(f"Error: {explain(error)}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
