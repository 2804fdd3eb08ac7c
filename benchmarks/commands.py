"""Commands.

Every command that needs no running team, whole, on a small and a large input: wall time, CPU time and peak memory. The
large map has 36 rooms, is 24 m square and holds 32 robots. Commands that talk to a running team are timed in the
sections on nodes, stops and deliveries. Where the machine's load average is above its number of cores, other work was
running, and only the CPU time is a guide.
"""

from __future__ import annotations

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.section import section
from benchmarks.store import Row

COMMANDS = """
--help
init small.yaml --robots 2 --out small_scenario.yaml
init large.yaml --robots 32 --out large_scenario.yaml
check corridor --out corridor.png
check large_scenario.yaml --out large.png
world corridor --out corridor.sdf
world large_scenario.yaml --out large.sdf
simulate corridor --laps 20 --record small_run
simulate large_scenario.yaml --minutes 1 --record large_run
export small_run
export large_run
animate small_run --lap 1 --out small.gif
animate large_run --out large.gif
report small_run
report large_run
train paper_room --out paper_room.npz
train corridor --out corridor.npz
train swap16 --out swap16.npz
train paper_room --learner online --out online.npz
train paper_room --learner phased --out phased.npz
eval paper_room.npz
eval corridor.npz
eval swap16.npz --episodes 200
animate corridor.npz --out corridor.gif
animate swap16.npz --out swap16.gif
report corridor.npz
report swap16.npz
report paper_room.npz
report aisles
compare paper_room --seeds 2 --jobs 1
compare warehouse --learner replay --learner none --minutes 1 --seeds 2 --jobs 1
analyze two_equilibria --out game.png
analyze large_game.yaml --trials 0
reproduce --quick --jobs 1
run corridor --backend builtin --speed 0 --laps 1
run warehouse --backend builtin --speed 0 --laps 1
""".strip().splitlines()
# A child's peak memory starts at its parent's, so each command gets a parent that imports next to nothing.
METER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stdout=sys.stderr)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def write_inputs(folder: Path) -> None:
    """Nav2 maps of 2 × 2 and of 6 × 6 rooms, each 4 m wide with a door in every wall, and a 256 × 256 game."""
    for name, rooms in (("small", 2), ("large", 6)):
        side = 80 * rooms + 2
        walls = (
            any(a % 80 < 2 and (a in (0, 1, side - 2, side - 1) or not 30 < b % 80 < 52) for a, b in ((x, y), (y, x)))
            for y in range(side)
            for x in range(side)
        )
        (folder / f"{name}.pgm").write_bytes(
            b"P5 %d %d 255\n" % (side, side) + bytes(254 * (not wall) for wall in walls)
        )
        keys = "resolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
        (folder / f"{name}.yaml").write_text(f"image: {name}.pgm\n{keys}")
    rng = random.Random(0)
    (folder / "large_game.yaml").write_text(f"payoffs: {[rng.sample(range(10**6), 256) for _ in range(256)]}")


def measure(command: str, folder: Path) -> Row:
    """One command's row. Its output is shown only if it fails."""
    began = time.monotonic()
    words = [sys.executable, "-c", METER, sys.executable, "-m", "caql_ros", *command.split()]
    ran = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True)
    status, cpu_seconds, kibibytes = map(float, ran.stdout.split())
    if status:
        click.echo(ran.stderr[-1000:], err=True)
    return {
        "Timed": f"caql {command}",
        "Exit status": int(status),
        "Seconds": f"{time.monotonic() - began:.2f}",
        "CPU seconds": f"{cpu_seconds:.2f}",
        "Load": f"{os.getloadavg()[0]:.1f}",
        "MB, largest process": round(kibibytes * 1024 / 1e6),
    }


@section("Timed")
@click.option("--skip", multiple=True, help="Leave out the commands that begin with this text.")
@click.option("--only", default="", help="Time only those that begin with this. They must need no other's output.")
def main(skip: tuple[str, ...], only: str) -> Iterator[Row]:
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for command in COMMANDS:
            if command.startswith(only) and not command.startswith(skip):
                yield (row := measure(command, Path(folder)))
                failed += [command] * bool(row["Exit status"])
    if failed:
        raise click.ClickException(f"these failed: {'; '.join(failed)}")
