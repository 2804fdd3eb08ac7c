"""`caql keep-out`."""

import click

from caql_ros.cli import job_options, run_options


@click.command(context_settings={"ignore_unknown_options": True})  # A negative number looks like an option.
@click.argument("name")
@click.argument("box", metavar="[X_MIN Y_MIN X_MAX Y_MAX]", nargs=-1, callback=job_options.box)
@click.option("--lift", is_flag=True, help="Open the area again.")
@run_options.timeout(10.0)
def command(name: str, box: list[float], lift: bool, timeout: float) -> None:
    """Close an area of the floor to the running team, under a NAME of your choice."""
    if len(box) != (0 if lift else 4):
        raise click.UsageError("Give either the four edges of a box in metres, or --lift.")
    with job_options.connect(timeout) as team:
        team.keep_out(name, box or None)
    click.echo(f"{name} is open again." if lift else f"The robots keep out of {name}.")
