"""`caql arm`."""

from functools import partial

import click

from caql_ros.cli import run_options


@click.command()
@run_options.timeout(30.0)
def command(timeout: float) -> None:
    """Let a running team drive, once every robot is ready."""
    from caql_ros.bringup.packages import require_ros

    require_ros()
    from caql_ros.ros import remote

    remote.arm(timeout, partial(click.echo, err=True))
    click.echo("Armed.")
