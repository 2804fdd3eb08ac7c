"""The processes of the `gazebo` and `classic` backends, and whether this machine has them."""

from __future__ import annotations

import os
import re
import shutil
import socket
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml

from caql_ros.bringup.packages import program_of
from caql_ros.bringup.process import OnExit, Process, node
from caql_ros.gazebo import bindings
from caql_ros.gazebo.sdf import world_sdf
from caql_ros.gazebo.throttle import is_stepped
from caql_ros.gazebo.topics import bridge_configuration, control_service, pose_service
from caql_ros.ros.settings import Settings
from caql_ros.world.rehearsal import Rehearsal

HARMONIC = 8


def installed(backend: str) -> bool:
    """Whether `gazebo` or `classic` can run here, with a way for its topics to reach ROS."""
    if backend == "classic":
        return bool(shutil.which("gzserver") and program_of("gazebo_ros", "spawn_entity.py"))
    return bool(_bridge() or bindings.installed()) and _gazebo_version() >= HARMONIC


def missing(backend: str) -> str:
    """What to tell a user who asks for a backend that is not installed."""
    if backend == "classic":
        return "Gazebo Classic with gazebo_ros is not installed. On Humble: apt install ros-humble-gazebo-ros-pkgs."
    if os.environ.get("ROS_DISTRO") == "humble":
        return "Humble's ros-gz is Gazebo Fortress, and Harmonic or later is needed. Use --backend classic or builtin."
    return (
        "Gazebo (Harmonic or later) with ros_gz_bridge or its Python transport is not installed. "
        "With ROS 2: apt install ros-$ROS_DISTRO-ros-gz. Without: make demo-gazebo. Or use --backend builtin."
    )


def processes(settings: Settings) -> list[Process]:
    """Write the world into the run's folder, and return what simulates and shows it."""
    world = settings.folder / "world.sdf"
    if settings.backend == "classic":
        # Nothing makes Classic wait for the guards, so real time is as fast as is safe.
        speed = 1.0 if is_stepped(settings.speed) else settings.speed
        world.write_text(world_sdf(settings.scenario, classic=True, speed=speed), encoding="utf-8")
        classic = _classic_prefix()
        server = [Process("gazebo", [*classic, "gzserver", str(world), "-s", "libgazebo_ros_init.so"])]
        window = Process("gazebo_window", [*classic, "gzclient"], OnExit.END)
    else:
        world.write_text(world_sdf(settings.scenario, speed=settings.speed), encoding="utf-8")
        run = [] if is_stepped(settings.speed) else ["-r"]
        lidars = ["--headless-rendering"] if settings.scenario.rehearsal.lidar else []
        advice = "Its lidars are drawn with EGL: apt install libegl-mesa0 libgl1-mesa-dri." if lidars else ""
        server = [Process("gazebo", ["gz", "sim", "-s", *run, *lidars, str(world)], advice=advice), *_link(settings)]
        window = Process("gazebo_window", _window_command(), OnExit.END)
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    window = replace(window, advice="Where no window can open, run with --headless (headless:=true).")
    return [*server, window] if has_display and not settings.headless else server


def _classic_prefix() -> list[str]:
    """What makes the command after it one of this run's Classic programs: offline, and on a port of its own.

    The window finds its shaders only after Gazebo's `setup.sh`, which also sets the shared port, so ours comes later.
    Each step replaces its process, so signals and the exit status are the program's own.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    setup = Path(shutil.which("gzserver") or "gzserver").resolve().parent.parent / "share/gazebo/setup.sh"
    sourced = ["sh", "-c", '. "$0"; exec "$@"', str(setup)] if setup.is_file() else []
    private = [f"GAZEBO_MASTER_URI=http://127.0.0.1:{port}", "GAZEBO_MODEL_DATABASE_URI=", "GAZEBO_IP=127.0.0.1"]
    return [*sourced, "env", *private]


def _link(settings: Settings) -> list[Process]:
    """What carries topics between Gazebo and ROS, paces Gazebo, and plays a rehearsal in it."""
    scenario, bridge = settings.scenario, _bridge()
    helpers = ["pacing", *["rehearsal"] * (scenario.rehearsal != Rehearsal())]
    if bridge is None:
        return [node(f"gazebo.{name}", settings) for name in ("relay", *helpers)]
    configuration = settings.folder / "bridge.yaml"
    configuration.write_text(yaml.safe_dump(bridge_configuration(scenario)))
    services = [f"{control_service(scenario)}@ros_gz_interfaces/srv/ControlWorld"]
    services += [f"{pose_service(scenario)}@ros_gz_interfaces/srv/SetEntityPose"] * ("rehearsal" in helpers)
    command = [bridge, *services, "--ros-args", "-p", f"config_file:={configuration}"]
    return [Process("bridge", command), *(node(f"gazebo.bridged_{name}", settings) for name in helpers)]


def _window_command() -> list[str]:
    """From Jetty on, `gz sim -g` only starts the window's program, hides its crash, and leaves it behind."""
    prefix = Path(shutil.which("gz") or "gz").absolute().parent.parent
    inside = f"libexec/gz/sim{_gazebo_version()}/gz-sim-gui-client"
    client = [*prefix.glob(inside), *prefix.parent.glob(f"gz_sim_vendor/{inside}")]
    return [str(client[0])] if client else ["gz", "sim", "-g"]


def _bridge() -> str | None:
    return program_of("ros_gz_bridge", "parameter_bridge")


@cache
def _gazebo_version() -> int:
    """The major version of `gz sim`, or 0. Gazebo Classic has a `gz` too, which knows no `sim`."""
    if not shutil.which("gz"):
        return 0
    answer = subprocess.run(["gz", "sim", "--versions"], capture_output=True, text=True, check=False).stdout
    return max(map(int, re.findall(r"^(\d+)\.\d+\.\d+", answer, re.MULTILINE)), default=0)
