"""What the ROS graph costs.

Simulations run headless at `--speed 0`, with all their processes counted. One robot is `caql robot` and its three
nodes, in real time on a stand-in base with odometry and a lidar. The sum of RSS counts the shared libraries in every
process. Nothing was measured on a Raspberry Pi. Run it under `tools/loopback`.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np
import open_floor
import psutil
from geometry_msgs.msg import PoseStamped
from live_run import simulation
from stand_in.lab import Lab

from benchmarks.section import section
from benchmarks.store import Row
from caql_ros.bringup import gazebo
from caql_ros.bringup.discovery import greet_often
from caql_ros.files import CONFIG, read_yaml
from caql_ros.messages import Status
from caql_ros.ros import protocol
from caql_ros.ros.node import visitor

PARTS = ("speed", "start", "goal", "swap16", "robot")


def backends() -> list[str]:
    """The simulators that this machine has."""
    return ["builtin", *["gazebo"] * gazebo.installed("gazebo")]


def speed(scenario: str, backend: str, laps: int) -> str:
    """A run at `--speed 0`: its laps, its multiple of real time, and what all its processes take."""
    with simulation(scenario, "--backend", backend, "--headless", "--laps", laps) as run:
        run.wait_to_drive()
        parent = psutil.Process(run.process.pid)
        processes = {str(each.pid): each for each in [parent, *parent.children(recursive=True)]}
        first = last = _cpu(processes).sum(), run.times[-1]
        peak = 0.0
        with suppress(psutil.NoSuchProcess):
            while not run.states[-1].over:
                last = _cpu(processes).sum(), run.times[-1]
                peak = max(peak, sum(each.memory_info().rss for each in processes.values()) / 1e6)
                run.wait(lambda then=last[1]: run.times[-1] > then + 1 or run.states[-1].over)
        status, figures = run.finish()
        if status:
            raise click.ClickException(run.log)
    return (
        f"{figures['sim_seconds'] / figures['wall_seconds']:.1f} times real time, "
        f"{(last[0] - first[0]) / (last[1] - first[1]):.2f} CPU s a simulated s, {peak:.0f} MB of RSS in all "
        f"({figures['laps']} laps of {figures['median_lap']:.1f} s, {figures['contacts']} contacts, "
        f"{figures['guard_stops']} guard stops)"
    )


def first_move(backend: str) -> float:
    """Seconds from starting `caql run corridor`, with no policy, until a base is told to move."""
    statuses: list[Status] = []
    with simulation("corridor", "--backend", backend, "--headless", "--speed", 1, meet=False) as run:
        begun = time.monotonic()
        protocol.listen(run.node, protocol.topic("robot1", protocol.STATUS), Status, statuses.append)
        run.wait(lambda: statuses and any(statuses[-1].command))
        return time.monotonic() - begun


def new_goal() -> float:
    """Seconds from publishing a goal for an idle robot until it moves, at real time."""
    statuses: list[Status] = []
    with (
        tempfile.TemporaryDirectory() as folder,
        simulation(open_floor.write(folder, [{"start": [0.5, 0.5]}]), "--speed", 1) as run,
    ):
        goals, goal = run.node.create_publisher(PoseStamped, "/a/goal_pose", 1), PoseStamped()
        protocol.listen(run.node, protocol.topic("a", protocol.STATUS), Status, statuses.append)
        run.wait(lambda: statuses and not statuses[-1].hold and goals.get_subscription_count())
        protocol.place(goal.pose, (2.5, 2.5, 0))
        goals.publish(goal)
        sent = statuses[-1].time
        run.wait(lambda: any(statuses[-1].command))
        return statuses[-1].time - sent


def robot(scenario: Path, seconds: float) -> str:
    """What the first robot's processes take."""
    content = read_yaml(scenario)
    if "map" in content["world"]:
        content["world"]["map"] = str(scenario.resolve().parent / content["world"]["map"])
    with tempfile.TemporaryDirectory() as folder, Lab(Path(folder), content) as lab:
        name = lab.scenario.names[0]
        lab.start([{}] * len(lab.scenario.robots))
        lab.arm()
        processes = {"`caql robot`": psutil.Process(lab.processes[name].pid), **lab.nodes(name)}
        before, driven, peak = _cpu(processes), lab.truth["driven"][0], np.zeros((len(processes), 2))
        begun = time.monotonic()
        while time.monotonic() - begun < seconds:
            memory = [process.memory_info() for process in processes.values()]
            peak = np.maximum(peak, [((each.rss - each.shared) / 1e6, each.rss / 1e6) for each in memory])
            time.sleep(0.5)
        table = np.c_[100 * (_cpu(processes) - before) / (time.monotonic() - begun), peak]
        metres = lab.truth["driven"][0] - driven
    cpu, own, rss = table.sum(0)
    shares = ", ".join(f"{label} {row[0]:.1f}%" for label, row in zip(processes, table, strict=True))
    return (
        f"{cpu:.1f}% of a core ({shares}); {own + (peak[:, 1] - peak[:, 0]).max():.0f} MB, "
        f"or {rss:.0f} MB as the sum of RSS ({metres:.1f} m driven in {seconds:g} s)"
    )


def _cpu(processes: dict[str, psutil.Process]) -> np.ndarray:
    return np.array([sum(process.cpu_times()[:2]) for process in processes.values()])


@section("What")
@click.option("--only", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--scenario", type=click.Path(exists=True, path_type=Path), default=CONFIG / "scenarios/corridor.yaml")
@click.option("--seconds", default=90.0, help="How long one robot of --scenario is watched.")
def main(only: tuple[str, ...], scenario: Path, seconds: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, greet_often(Path(folder))), visitor("first"):
        pass  # DDS keeps this profile, so that the time to find this process is not taken for a run's own.
    for backend in backends():
        if "speed" in only:
            yield {"What": f"corridor, {backend}", "Result": speed("corridor", backend, 10)}
        if "start" in only:
            times = sorted(first_move(backend) for _ in range(3))
            yield {"What": f"corridor, {backend}, launch to first move", "Result": f"{times[1]:.1f} s (median of 3)"}
    if "goal" in only:
        yield {"What": "builtin, new goal to first move", "Result": f"{new_goal():.2f} s"}
    if "swap16" in only:
        yield {"What": "swap16, builtin", "Result": speed("swap16", "builtin", 1)}
    if "robot" in only:
        yield {"What": f"One robot of {scenario.stem}", "Result": robot(scenario, seconds)}
