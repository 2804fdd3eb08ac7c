"""Teams of robots that learn to share a floor, by coordinated approximate Q-learning."""

from importlib import import_module
from typing import Any

__version__ = "0.2.1"

# Resolved on first use, so that a guard or `caql --help` does not pay for SciPy.
_HOMES = {
    "InputError": "errors",
    "allow_code": "learning.plugins",
    "Pilot": "pilot.pilot",
    "load_scenario": "world.scenario_file",
    "starter_scenario": "world.starter",
    "parse_scenario": "world.scenario_file",
    "describe": "team.description",
    "train": "team.training",
    "evaluate": "team.evaluation",
    "simulate": "simulation.run",
    "Comparison": "comparison.experiment",
    "load_team": "team.policy_file",
    "load_record": "records.record",
    "export_csv": "records.tables",
    "world_sdf": "gazebo.sdf",
    "team_plan": "bringup.compose",
    "robot_plan": "bringup.compose",
    "supervise": "bringup.supervisor",
    "JobClient": "ros.jobs.client",
    "RunError": "errors",
    "save_team": "team.policy_file",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
