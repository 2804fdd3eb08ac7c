"""`caql reproduce`."""

from __future__ import annotations

import time
from pathlib import Path

import click

from caql_ros.cli import options


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    default="reproduction",
    help="The folder for the results.",
)
@click.option("--quick", is_flag=True, help="A few seeds and shorter runs.")
@click.option("--seeds", type=click.IntRange(min=1), show_default="100", help="Seeds of the paper's own experiment.")
@click.option("--jobs", type=click.IntRange(min=1), show_default="one a core", help="Worker processes.")
@options.seed
@options.as_json
def command(out: Path, quick: bool, seeds: int | None, jobs: int | None, seed: int, as_json: bool) -> None:
    """Run both papers' experiments, and write their figures beside ours as Markdown, CSV and plots."""
    from caql_ros.papers.reproduction import QUICK, Size, experiments, reproduce
    from caql_ros.papers.tables import markdown, spreads, write_tables
    from caql_ros.papers.verdicts import verdicts
    from caql_ros.plots.reproduction import draw_reproduction

    began, size = time.monotonic(), QUICK if quick else Size()
    if seeds:
        size = size._replace(
            seeds=seeds, other_seeds=min(seeds, size.other_seeds), long_seeds=min(seeds, size.long_seeds)
        )
    out.mkdir(parents=True, exist_ok=True)
    with options.progress("Reproducing", len(experiments(size, seed))) as advance:
        results = reproduce(size, seed, jobs or -1, advance)
    write_tables(results, out)
    draw_reproduction(results, out)
    result = {
        "folder": str(out),
        "seconds": time.monotonic() - began,
        "verdicts": [{**each._asdict(), "verdict": each.verdict} for each in verdicts(results)],
        "tables": [spread._asdict() for spread in spreads(results.runs)],
        "references": [reference._asdict() for reference in results.references],
    }
    options.show(result, f"{markdown(results)}\nWritten to {out} in {result['seconds']:.0f} s.", as_json)
