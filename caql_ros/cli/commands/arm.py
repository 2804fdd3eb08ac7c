"""`caql arm`."""

from functools import partial

import click

from caql_ros.cli import run_options

_robots = partial(click.option, multiple=True, is_flag=False, flag_value="*", metavar="[NAME]")


@click.command()
@_robots("--on-mark", help="This robot, or with no name every robot, has been put on its start.")
@_robots("--not-moved", help="This robot, or with no name every robot, stands where it last stopped.")
@run_options.timeout(30.0)
def command(on_mark: tuple[str, ...], not_moved: tuple[str, ...], timeout: float) -> None:
    """Let a running team drive, once every robot is ready.

    A robot on odometry that has driven in an earlier run must be told where it stands, unless its scan shows it.
    """
    if set(on_mark) & set(not_moved):
        raise click.UsageError("--on-mark and --not-moved name the same robot. Give each robot one of them.")
    from caql_ros.bringup.packages import require_ros

    require_ros()
    from caql_ros.ros import remote

    remote.arm(timeout, partial(click.echo, err=True), dict.fromkeys(on_mark, True) | dict.fromkeys(not_moved, False))
    click.echo("Armed.")
