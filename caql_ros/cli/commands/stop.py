"""`caql stop`."""

import click

from caql_ros.cli import run_options


@click.command()
@run_options.timeout(10.0)
def command(timeout: float) -> None:
    """Stop every robot until `caql arm`. Fails unless every guard confirms that its base stands."""
    from caql_ros.bringup.packages import require_ros

    require_ros()
    from caql_ros.ros import remote

    click.echo(f"Stopped: {', '.join(remote.stop(timeout))}.")
