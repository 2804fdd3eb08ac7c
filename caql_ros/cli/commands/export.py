"""`caql export`."""

from pathlib import Path

import click


@click.command()
@click.argument("record", type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Where to write.  [default: RECORD]")
def command(record: Path, out: Path | None) -> None:
    """Write a run's record as CSV, by lap, job, robot and event."""
    from caql_ros.records.record import load_record
    from caql_ros.records.tables import export_csv

    for path in export_csv(load_record(record), out or record):
        click.echo(f"Wrote {path}")
