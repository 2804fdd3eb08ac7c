"""`caql drop`."""

import click

from caql_ros.cli import run_options


@click.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Take the robot back into the team.")
@click.option("--at", type=(float, float), metavar="X Y", help="Where it stands, if the team cannot see that.")
@click.option("--gone", is_flag=True, help="It has been taken off the floor.")
@run_options.timeout(10.0)
def command(name: str, undo: bool, at: tuple[float, float] | None, gone: bool, timeout: float) -> None:
    """Go on without a robot, which becomes an obstacle where it is seen, or was last seen."""
    if undo + gone + (at is not None) > 1:
        raise click.UsageError("Give only one of --undo, --at and --gone.")
    from caql_ros.bringup.packages import require_ros

    require_ros()
    from caql_ros.ros import remote

    click.echo(remote.drop(name, timeout, not undo, at, gone))
