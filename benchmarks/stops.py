"""How soon the bases have zero after each fault: `tools/loopback python -m benchmarks stops`.

Two stand-in bases, which like a TurtleBot3 never time out, drive at full speed under the real nodes.
"""

import tempfile
from pathlib import Path

import click
import numpy as np
from stand_in.faults import FAULTS, stop_time, under_way

from caql_ros.papers.tables import markdown_table

LIMIT = 0.5
DEALT = (*FAULTS, "caql stop")  # The command has to start and find the hub first, so the limit is not for it.


@click.command()
@click.option("--repeats", type=click.IntRange(1, 15), default=3, help="How often each fault is dealt.")
def main(repeats: int) -> None:
    """Print, for each fault, the seconds until the last base that must stop had zero."""
    with tempfile.TemporaryDirectory() as folder, under_way(Path(folder), length=30.0 * repeats) as (lab, node):
        seconds = np.array([[stop_time(lab, node, fault)[0].max() for fault in DEALT] for _ in range(repeats)])
        contacts = lab.contacts
    rows = [(fault, f"{np.median(row):.2f}", f"{row.max():.2f}") for fault, row in zip(DEALT, seconds.T, strict=True)]
    print(markdown_table(["Fault", "Median (s)", "Worst (s)"], rows))
    print(f"{repeats} of each, {contacts} contacts.\n")
    if contacts or seconds[:, : len(FAULTS)].max() > LIMIT:
        raise click.ClickException(f"every base must have zero within {LIMIT} s, and touch nothing")


if __name__ == "__main__":
    main()
