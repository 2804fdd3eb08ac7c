"""Every command that needs no robot, whole, on a small and a large input: wall time, CPU time and peak memory."""

from __future__ import annotations

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

COMMANDS = """
--help
check corridor --out corridor.png
check swap16 --out swap16.png
init small.yaml --robots 2 --out small_scenario.yaml
init large.yaml --robots 8 --out large_scenario.yaml
world corridor --out corridor.sdf
world large_scenario.yaml --out large.sdf
train paper_room --out paper_room.npz
train paper_corridor --out paper_corridor.npz
train room --out room.npz
train corridor --out corridor.npz
train warehouse --out warehouse.npz
train swap16 --out swap16.npz
train large_scenario.yaml --out large.npz
train paper_room --learner online --out online.npz
train paper_room --learner online --steps 1000000 --out online.npz
train paper_room --learner phased --out phased.npz
eval paper_room.npz
eval paper_corridor.npz
eval corridor.npz
eval swap16.npz --episodes 200
animate corridor.npz --out corridor.gif
animate swap16.npz --out swap16.gif
report corridor.npz
report swap16.npz
analyze two_equilibria --out game.png
analyze large_game.yaml --trials 0
reproduce --quick
run corridor --backend builtin --speed 0 --laps 1 --record one_lap
run corridor --backend builtin --speed 0 --laps 10 --record ten_laps
export one_lap
export ten_laps
report ten_laps
""".strip().splitlines()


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


def measure(command: str, folder: Path) -> tuple[str, bool]:
    """A table row, and whether the command succeeded. This process imports little, as a child inherits its peak."""
    with tempfile.TemporaryFile("w+") as log:
        began = time.monotonic()
        child = subprocess.Popen(
            [sys.executable, "-m", "caql_ros", *command.split()], cwd=folder, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode, seconds = os.waitstatus_to_exitcode(status), time.monotonic() - began
        if child.returncode:
            log.seek(0)
            click.echo(log.read()[-1000:], err=True)
            return f"| `caql {command}` | failed | | |", False
    cpu = usage.ru_utime + usage.ru_stime
    return f"| `caql {command}` | {seconds:.2f} | {cpu:.2f} | {usage.ru_maxrss / 1024:.0f} |", True


@click.command(help=__doc__)
@click.option("--skip", multiple=True, help="Leave out the commands that contain this text.")
def main(skip: tuple[str, ...]) -> None:
    click.echo("| Command | Seconds | CPU seconds | MB, largest process |\n| --- | --- | --- | --- |")
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for command in COMMANDS:
            if not any(text in command for text in skip):
                row, done = measure(command, Path(folder))
                click.echo(row)
                failures += not done
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
