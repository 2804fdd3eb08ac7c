"""`caql animate`."""

import math
from pathlib import Path

import click

from caql_ros.cli import options


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The GIF to write.")
@click.option("--lap", type=click.IntRange(min=1), help="Of a record: show only this lap.")
@click.option("--skip", type=click.FloatRange(min=0), default=0.0, help="Of a record: seconds to skip.")
@click.option(
    "--seconds",
    type=click.FloatRange(min=0.1),
    default=math.inf,
    show_default=False,
    help="Of a record: seconds to show.",
)
@click.option("--coordinator", default="abap", help="Of a policy: abap, central or uncoordinated.")
@click.option("--starts", type=click.Choice(["scenario", "random"]), default="scenario", help="Of a policy.")
@options.allow
@options.seed
def command(
    file: Path, out: Path, lap: int | None, skip: float, seconds: float, coordinator: str, starts: str, seed: int
) -> None:
    """Replay a run's record, or play an episode of a policy file, as an animation."""
    from caql_ros.plots.animation import animate
    from caql_ros.plots.footage import evaluation_footage, run_footage
    from caql_ros.records.record import load_record

    if file.is_dir():
        footage = run_footage(load_record(file), lap, skip, seconds)
    else:
        from caql_ros.team.policy_file import load_team

        footage = evaluation_footage(load_team(file), coordinator, seed, starts)
    animate(footage, out)
    click.echo(f"Wrote {out}, which ends at {footage.captions[-1]}.")
