"""Options and output that several commands share."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import click

seed = click.option("--seed", type=click.IntRange(min=0), default=0, help="Seeds everything that is drawn.")
coordinator = click.option(
    "--coordinator",
    type=click.Choice(["abap", "central", "uncoordinated"]),
    default="abap",
    help="How each agent chooses its move.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object on stdout.")
ALLOW_HELP = "Outside code that a scenario, policy or record may run, as module:name. Separate several by commas."


def _allow(_context: click.Context, _option: click.Parameter, names: str | None) -> None:
    if names:
        from caql_ros.learning.plugins import allow_code

        allow_code(names)


allow = click.option("--allow", metavar="NAMES", callback=_allow, expose_value=False, help=ALLOW_HELP)


def show(result: Mapping[str, Any], text: str, as_json: bool) -> None:
    """Print a command's result on stdout, for a program or for a person."""
    click.echo(json.dumps(result, allow_nan=False) if as_json else text)


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A progress bar on stderr, and the call that advances it."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        yield partial(bar.advance, bar.add_task(label, total=total))
