"""Options and output that several commands share."""

import json
from collections.abc import Mapping
from typing import Any

import click

seed = click.option("--seed", type=click.IntRange(min=0), default=0, help="Seeds everything that is drawn.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object on stdout.")


def show(result: Mapping[str, Any], text: str, as_json: bool) -> None:
    """Print a command's result on stdout, for a program or for a person."""
    click.echo(json.dumps(result, allow_nan=False) if as_json else text)
