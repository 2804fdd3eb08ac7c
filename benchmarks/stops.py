"""How soon the bases have zero after each fault: `tools/loopback python benchmarks/stops.py [--repeats N]`.

Two stand-in bases, which like a TurtleBot3 never time out, drive at full speed under the real nodes.
"""

import sys
import tempfile
from pathlib import Path

import click
import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "test"))

from stand_in.faults import FAULTS, stop_time, under_way

LIMIT = 0.5


@click.command()
@click.option("--repeats", type=click.IntRange(1, 15), default=3, help="How often each fault is dealt.")
def main(repeats: int) -> None:
    """Print, for each fault, the seconds until the last base of the team had zero."""
    with tempfile.TemporaryDirectory() as folder, under_way(Path(folder), length=12.0 * repeats) as (lab, node):
        seconds = np.array([[stop_time(lab, node, fault)[0].max() for fault in FAULTS] for _ in range(repeats)])
        contacts = lab.contacts
    print("| Fault | Median (s) | Worst (s) |\n|---|---|---|")
    for fault, times in zip(FAULTS, seconds.T, strict=True):
        print(f"| {fault} | {np.median(times):.2f} | {times.max():.2f} |")
    print(f"\n{repeats} of each, {contacts} contacts.")
    if contacts or seconds.max() > LIMIT:
        raise click.ClickException(f"every base must have zero within {LIMIT} s, and touch nothing")


if __name__ == "__main__":
    main()
