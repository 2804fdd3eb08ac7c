"""Time to stop.

Two stand-in bases, which like a TurtleBot3 never time out, drive at full speed under the real nodes: a Burger under
motion capture, and a TurtleBot 4 on odometry. The time is from the fault until the last base that must stop has zero.
Where only one must, the other drives on. The limit is 0.5 s, but for `caql stop`, which must first start and find the
hub. Run it under `tools/loopback`.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from stand_in.faults import FAULTS, stop_time, under_way

from benchmarks.section import section
from benchmarks.store import Row

LIMIT = 0.5
DEALT = (*FAULTS, "caql stop")


@section("Fault")
@click.option("--repeats", type=click.IntRange(1, 15), default=3, help="How often each fault is dealt.")
def main(repeats: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, under_way(Path(folder), length=30.0 * repeats) as (lab, node):
        seconds = np.array([[stop_time(lab, node, fault)[0].max() for fault in DEALT] for _ in range(repeats)])
        contacts = lab.contacts
    for fault, times in zip(DEALT, seconds.T, strict=True):
        stopping = "its robot" if len(FAULTS.get(fault, "ab")) == 1 else "all"
        yield {
            "Fault": fault,
            "Stops": stopping,
            "Median (s)": f"{np.median(times):.2f}",
            "Worst (s)": f"{times.max():.2f}",
        }
    if contacts or seconds[:, : len(FAULTS)].max() > LIMIT:
        raise click.ClickException(f"every base that must stop must have zero within {LIMIT} s, and touch nothing")
