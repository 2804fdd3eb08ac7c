"""Options and output that several commands share."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from caql_ros.errors import InputError

seed = click.option("--seed", type=click.IntRange(min=0), default=0, help="Seeds everything that is drawn.")
coordinator = click.option(
    "--coordinator",
    type=click.Choice(["abap", "central", "uncoordinated"]),
    default="abap",
    help="How each agent chooses its move.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object on stdout.")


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


def protect(out: Path, source: str | Path) -> None:
    """Refuse to write a command's output over its own input."""
    if out.resolve() == Path(source).resolve():
        raise InputError(f"{out}: the output would overwrite the input. Give --out another name.")
