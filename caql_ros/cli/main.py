"""The `caql` program: gathers the commands, and turns failures into messages and exit statuses."""

import os
import pkgutil
import sys
from importlib import import_module

import click

from caql_ros import __version__
from caql_ros.cli import commands
from caql_ros.cli.protection import protect_inputs
from caql_ros.errors import InputError, RunError, explain


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__)
def caql() -> None:
    """Teams of robots that learn to share a floor."""


for _module in pkgutil.iter_modules(commands.__path__):
    _command = import_module(f"{commands.__name__}.{_module.name}").command
    _command.short_help = _command.get_short_help_str(limit=sys.maxsize)  # Click would cut it off at one line.
    caql.add_command(_command, _module.name.replace("_", "-"))


def main() -> None:
    """Run the program. Exit status: 0 done, 1 the run failed, 2 bad input."""
    protect_inputs()
    os.environ["PYTHONSAFEPATH"] = "1"  # Keeps the current folder off the path of libraries' worker processes.
    try:
        caql(prog_name="caql")
    except (InputError, RunError, OSError) as error:
        click.echo(f"Error: {explain(error)}", err=True)
        sys.exit(1 if isinstance(error, RunError) else 2)
