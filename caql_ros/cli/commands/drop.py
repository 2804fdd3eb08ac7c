"""`caql drop`."""

import click

from caql_ros.cli import run_options


@click.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Take the robot back into the team.")
@run_options.timeout(10.0)
def command(name: str, undo: bool, timeout: float) -> None:
    """Go on without a robot, which becomes an obstacle where it stands."""
    from caql_ros.bringup.packages import require_ros

    require_ros()
    from caql_ros.ros import remote

    remote.drop(name, timeout, dropped=not undo)
    click.echo(f"{name} is back in the team." if undo else f"The team goes on without {name}.")
