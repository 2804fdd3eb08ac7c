"""A run's settings, which every node of one machine reads from the run's private folder."""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from caql_ros.errors import InputError, RunError, explain

if TYPE_CHECKING:
    from caql_ros.world.scenario import Scenario

SUMMARY = "summary.json"
ERROR = ".error"


@dataclass(frozen=True)
class Settings:
    """The checked scenario and the resolved options of `caql run` or `caql robot`."""

    scenario: Scenario
    folder: Path  # Made for this run, readable by this user alone, and removed at the end.
    backend: str = "real"  # builtin, gazebo, classic or real
    laps: int = 0  # The run ends after this many laps or `steps`; 0 is no limit.
    steps: int = 0
    explore: int = 0  # The first steps, which the learning policy drives.
    speed: float = 1.0
    headless: bool = False
    rviz: bool = False
    seed: int = 0
    coordinator: str = "abap"
    learner: str | None = None
    learn: bool = True
    policy: Path | None = None  # None: the plan trains one.
    train_steps: int | None = None
    checkpoints: Path | None = None
    record: Path | None = None
    localization: str | None = None

    @property
    def simulated(self) -> bool:
        """Whether the robots are simulated. Then `/NAME/odom` is the true pose, stamped with the run's clock."""
        return self.backend != "real"

    @property
    def policy_file(self) -> Path:
        """The policy that agents without a checkpoint start from, once it exists."""
        return self.policy or self.folder / "policy.npz"

    def loaded_file(self, robot: str) -> Path:
        """Where a recorded robot's agent leaves a copy of the policy or checkpoint that it started from."""
        return self.folder / f"{robot}.loaded"

    @property
    def summary_file(self) -> Path:
        """Where the monitor leaves the run's figures, as one JSON object."""
        return self.folder / SUMMARY

    @contextmanager
    def failing_the_run(self) -> Iterator[None]:
        """Turn an error that is meant for the user into this process's exit, and leave its message for the plan."""
        try:
            yield
        except (InputError, RunError, OSError) as error:
            (self.folder / f"{os.getpid()}{ERROR}").write_text(explain(error))
            sys.exit(2 if isinstance(error, InputError) else 1)

    def save(self) -> None:
        """Write the settings, so that editing the scenario's file cannot change a run under way."""
        (self.folder / "settings").write_bytes(pickle.dumps({**vars(self), "scenario": self.scenario.to_dict()}))

    @staticmethod
    def load(folder: str | Path) -> Settings:
        """Read what `save` wrote. It needs NumPy, but not SciPy."""
        from caql_ros.world.scenario import Scenario  # The supervisor imports this module, and does without NumPy.

        fields = pickle.loads((Path(folder) / "settings").read_bytes())
        return Settings(**{**fields, "scenario": Scenario.from_dict(fields["scenario"])})
