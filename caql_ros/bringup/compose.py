"""Turns the options of `caql run` and `caql robot` into process plans. Nothing starts here."""

from __future__ import annotations

import hashlib
import math
import os
import tempfile
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from caql_ros.bringup import amcl, gazebo, rviz
from caql_ros.bringup.discovery import greet_often, isolate, require_isolation, without_shared_memory
from caql_ros.bringup.packages import require_ros
from caql_ros.bringup.plan import Plan
from caql_ros.bringup.process import OnExit, Process, hosted, node, program
from caql_ros.errors import InputError
from caql_ros.learning import plugins
from caql_ros.pilot.policy import needs_training
from caql_ros.records.checkpoints import check_checkpoints
from caql_ros.records.recorder import Recorder
from caql_ros.records.writer import check_free
from caql_ros.ros.settings import FOLDER_VARIABLE, Settings
from caql_ros.safety.tuning import Tuning
from caql_ros.sensing.wiring import check_wiring
from caql_ros.world.rehearsal import Rehearsal
from caql_ros.world.scenario import Scenario
from caql_ros.world.scenario_file import MARGIN, load_scenario

SLOWEST = 0.01
DEFAULT_LAPS = 2
# A node's process takes some 100 MB, nearly all of it libraries. So in a simulation of more than this many robots,
HOSTED = 4  # this many share a process,
MOST_HOSTS = 8  # or more, where there would be more such processes than this.
SIMULATORS = {"gazebo": "Gazebo", "classic": "Gazebo Classic", "builtin": "the built-in simulator"}


def team_plan(scenario: str | Path, backend: str = "auto", **options: Any) -> Plan:
    """The plan of a whole simulated run, or of a real run's workstation. `options` are fields of `Settings`.

    With `laps=None`, a team that has idle robots waits for jobs until it is stopped, and any other drives two laps.
    """
    settings = _settings(scenario, backend=backend, **options)
    if settings.laps is None:
        idle = any(robot.idle for robot in settings.scenario.robots)
        settings = replace(settings, laps=0 if idle else DEFAULT_LAPS)
    for option in () if settings.simulated else ("policy", "learner", "train_steps", "checkpoints"):
        if getattr(settings, option) is not None:
            raise InputError(f"{option}: real robots' agents run aboard, so give it to each `caql robot`, not here.")
    if backend == "auto":
        able = [name for name in SIMULATORS if name != "classic" or settings.scenario.rehearsal == Rehearsal()]
        backend = next(name for name in able if name == "builtin" or gazebo.installed(name))
    elif backend in ("gazebo", "classic") and not gazebo.installed(backend):
        raise InputError(gazebo.missing(backend))
    if settings.record:
        check_free(settings.record)
    settings = _with_folder(replace(settings, backend=backend))
    hub = node("ros.hub", settings, on_exit=OnExit.RESTART)
    hub = replace(hub, environment={} if settings.simulated else greet_often(settings.folder))
    processes = [hub, node("ros.monitor", settings, on_exit=OnExit.END)]
    if find_spec("nav2_msgs"):
        processes.append(node("ros.jobs.actions", settings, on_exit=OnExit.RESTART))
    if settings.simulated:
        processes += [node("ros.simulator", settings)] if backend == "builtin" else gazebo.processes(settings)
        processes += _simulated_robots(settings)
    if settings.rviz:
        processes += rviz.processes(settings)
    real = "real robots. Each takes its policy, learner and checkpoints from its own `caql robot`"
    return _plan(f"Running {settings.scenario.name} on {SIMULATORS.get(backend, real)}", settings, None, processes)


def robot_plan(scenario: str | Path, name: str, **options: Any) -> Plan:
    """The plan aboard one real robot. `options` are fields of `Settings`."""
    settings = _settings(scenario, backend="real", **options)
    index = settings.scenario.index(name)
    settings = _with_folder(replace(settings, checkpoints=settings.checkpoints or _own_checkpoints(settings)))
    processes = [node(f"ros.{part}", settings, name, OnExit.RESTART) for part in ("standby", "guard", "agent")]
    processes = [replace(each, environment=without_shared_memory(settings.folder)) for each in processes]
    processes += amcl.processes(settings, index)
    title = f"Running {name} of {settings.scenario.name}, with checkpoints in {settings.checkpoints}"
    return _plan(title, settings, name, processes)


def _simulated_robots(settings: Settings) -> list[Process]:
    names = settings.scenario.names
    if len(names) <= HOSTED:
        return [node(module, settings, name, OnExit.RESTART) for module in ("ros.guard", "ros.agent") for name in names]
    each = max(HOSTED, math.ceil(len(names) / MOST_HOSTS))
    return [hosted(settings, names[first : first + each]) for first in range(0, len(names), each)]


def _settings(scenario: str | Path, allow: str | None = None, **options: Any) -> Settings:
    settings = Settings(load_scenario(scenario), Path(), **options)
    plugins.allow_code(allow or "", settings.learner if settings.learner and ":" in settings.learner else "")
    if settings.scenario.is_points:
        raise InputError(f"{scenario}: points cannot be driven. Give each robot a model, such as `model: burger`.")
    if not (settings.speed == 0 or settings.speed >= SLOWEST):
        raise InputError(f"speed {settings.speed:g}: give at least {SLOWEST}, or 0 for as fast as is safe.")
    if settings.policy and settings.learner:
        raise InputError(f"{settings.policy} already has its learner. Give either a policy or a learner.")
    if settings.simulated:
        require_isolation()
    else:
        check_wiring(settings.scenario)
        _check_margins(settings.scenario)
    if settings.checkpoints:
        check_checkpoints(settings.checkpoints, settings.scenario.names, settings.policy, settings.record)
    require_ros()
    return settings


def _check_margins(scenario: Scenario) -> None:
    """The default margin allows for the default timeout. For any longer, a robot drives on unwatched."""
    timeout = scenario.ros.get("timeout", Tuning.timeout)
    for robot in scenario.robots if timeout > Tuning.timeout else ():
        needed = round(MARGIN + robot.model.max_speed * (timeout - Tuning.timeout), 3)
        if robot.margin < needed:
            raise InputError(
                f"{scenario.name}: with `ros.timeout: {timeout:g}`, {robot.name} needs `margin: {needed:g}` "
                "to stop in time. Give it that, or shorten the timeout."
            )


def _with_folder(settings: Settings) -> Settings:
    settings = replace(settings, folder=Path(tempfile.mkdtemp(prefix="caql-")))
    settings.save()
    return settings


def _own_checkpoints(settings: Settings) -> Path:
    """A lasting folder for all that is learned from this starting point, so that another policy starts afresh."""
    origin = repr((settings.learner, settings.train_steps, settings.seed)).encode()
    key = hashlib.sha256(
        settings.scenario.digest.encode() + (settings.policy.read_bytes() if settings.policy else origin)
    )
    return Path(os.environ.get("ROS_HOME") or Path.home() / ".ros") / "caql" / key.hexdigest()[:12]


def _plan(title: str, settings: Settings, robot: str | None, processes: list[Process]) -> Plan:
    preflight = node("ros.preflight", settings, robot, OnExit.CONTINUE)
    processes = [preflight, *(replace(process, after=process.after or preflight.name) for process in processes)]
    if needs_training(settings.scenario, settings.learner, settings.policy) and (settings.simulated or robot):
        processes.append(program("bringup.trainer", "trainer", [str(settings.folder)], OnExit.CONTINUE))
        title += ", untrained" if settings.train_steps == 0 else ", after training"
    environment = {
        plugins.VARIABLE: ",".join(plugins.allowed()),
        FOLDER_VARIABLE: str(settings.folder),
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": os.environ.get("RCUTILS_CONSOLE_OUTPUT_FORMAT", "{message}"),
    }
    if settings.simulated:
        environment |= isolate(settings.folder, len(processes))
    elif robot:  # A Raspberry Pi has little memory, so what a solve has freed goes back to the system.
        environment |= {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "1000000"}
    unbegun = None if robot else Recorder(settings.scenario, settings.simulated).summary()
    return Plan(title, settings.folder, processes, environment, unbegun)
