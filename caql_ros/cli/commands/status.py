"""`caql status`."""

from contextlib import suppress

import click

from caql_ros.cli import job_options, options, run_options


@click.command()
@click.option("--watch", is_flag=True, help="Keep it up to date until Ctrl-C. With --json: one object a line.")
@run_options.timeout(10.0)
@options.as_json
def command(watch: bool, timeout: float, as_json: bool) -> None:
    """Show the running team: each robot, the open jobs and the keep-out areas."""
    from rich.console import Console
    from rich.live import Live

    from caql_ros.cli.status_view import status_view

    with job_options.connect(timeout) as team, suppress(KeyboardInterrupt):
        if as_json:
            options.show(team.status(), "", as_json)
            while watch:
                options.show(team.status(), "", as_json)
        elif watch:
            with Live(auto_refresh=False) as live:
                while True:
                    live.update(status_view(team.status()), refresh=True)
        else:
            Console().print(status_view(team.status()))
