"""Deliveries from a script through ROS.

Four Burgers carry jobs between eight places that `caql init` spreads over a map, each with a heading. A job is two
places with 3 s at each, and eight are open at a time. A box that the map lacks lies where most ways pass, and a person
wanders. `caql run` drives on the built-in simulator, with lidars and exact poses. One battery is low for the second
quarter of the jobs, and the hub is killed at three quarters.

A delivery's driving time runs from when its robot sets off, less the dwells. Its limit is the same job driven
again by that robot alone, with exact poses and no box or person. Arrival is the true pose when a job is done.
A run that is interrupted gives its figures so far, and its newest jobs have then not ended.
Run it under `tools/loopback`.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
import numpy as np
import psutil
from sensor_msgs.msg import BatteryState

from benchmarks.delivery_floor import (
    DWELL,
    OPEN_JOBS,
    delivery,
    figures,
    floor_options,
    own_megabytes,
    table,
    write_scenario,
)
from benchmarks.section import section
from benchmarks.store import Row
from caql_ros import JobClient, load_scenario
from caql_ros.ros.node import visitor

PATIENCE = 300.0  # s for the hub to start, on a busy machine.


@section("Map")
@floor_options
@click.option("--jobs", "count", type=click.IntRange(min=8), default=200)
@click.option("--speed", default=0.0, help="The multiple of real time; 0 is as fast as it goes.")
def main(
    map_file: str, cell: float | None, tolerance: float, seed: int, record: Path | None, count: int, speed: float
) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, visitor("battery") as node:
        file, record = write_scenario(map_file, cell, tolerance, Path(scratch), seed), record or Path(scratch, "record")
        scenario, rng = load_scenario(file), np.random.default_rng(seed)
        battery = node.create_publisher(BatteryState, f"/{scenario.names[0]}/battery_state", 1)
        command = [sys.executable, "-m", "caql_ros", "run", file, "--backend", "builtin", "--speed", str(speed)]
        with subprocess.Popen([*command, "--record", record, "--json"], stdout=subprocess.PIPE) as run:
            jobs, answers, megabytes, killed = [], [], {}, False
            try:
                with JobClient(PATIENCE) as team, suppress(KeyboardInterrupt):
                    while (ended := sum(job.ended for job in jobs)) < count:
                        low = count // 4 <= ended < count // 2
                        battery.publish(BatteryState(percentage=0.1 if low else 0.9, voltage=12.0))
                        if ended >= 3 * count // 4 and not killed:
                            killed = _kill_hub(run)
                            team.status()  # The restart is not part of the time to an answer.
                        while len(jobs) < min(count, ended + OPEN_JOBS):
                            began = time.monotonic()
                            jobs.append(team.send(*delivery(scenario, rng), dwell=DWELL))
                            answers.append(time.monotonic() - began)
                        team.wait(next(job for job in jobs if not job.ended), timeout=0.5)
                        for child in psutil.Process(run.pid).children() if ended else ():
                            with suppress(psutil.Error):
                                now = own_megabytes(child)
                                first, most = megabytes.get(child.pid, (now, now))
                                megabytes[child.pid] = first, max(most, now)
            finally:
                run.terminate()
            summary = json.loads(run.communicate()[0])
        rows = [
            ("The script saw: ended, done", f"{sum(j.ended for j in jobs)}, {sum(j.state == 'done' for j in jobs)}"),
            ("From `send` to its answer: median, worst", f"{np.median(answers):.3f} s, {max(answers):.3f} s"),
            ("Most that a process grew after the first job", f"{max(b - a for a, b in megabytes.values()):.0f} MB"),
            ("Hub killed; real time", f"{killed}; {summary['wall_seconds']:.0f} s"),
        ]
        yield from table(map_file, [*figures(record), *rows])


def _kill_hub(run: subprocess.Popen) -> bool:
    (hub,) = (child for child in psutil.Process(run.pid).children() if "caql_ros.ros.hub" in child.cmdline())
    os.kill(hub.pid, signal.SIGKILL)
    return True
