"""`caql replay`."""

from pathlib import Path

import click


@click.command()
@click.argument("record", type=click.Path(path_type=Path))
@click.option("--speed", type=click.FloatRange(0.01, 1000), default=1.0, help="A multiple of the run's own speed.")
def command(record: Path, speed: float) -> None:
    """Play a run's record for RViz. No robot moves."""
    from caql_ros.bringup.packages import require_ros
    from caql_ros.records.record import load_record

    require_ros()
    from caql_ros.ros.replay import replay

    replay(load_record(record), speed)
