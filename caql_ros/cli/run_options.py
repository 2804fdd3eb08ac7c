"""Options that the commands which drive robots share."""

from pathlib import Path
from typing import Any

import click

from caql_ros.cli.options import ALLOW_HELP

policy = click.option(
    "--policy",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="A file from `caql train`, or a checkpoint. The default learner needs none.",
)
learner = click.option("--learner", help="Without a policy: replay, online, phased or module:Class.")
allow = click.option("--allow", metavar="NAMES", help=ALLOW_HELP)
train_steps = click.option(
    "--train-steps",
    type=click.IntRange(min=0),
    help="Without a policy: steps of training first, for a learner other than the default. 0 starts from nothing.",
)
learn = click.option("--learn/--no-learn", default=True, help="Whether the agents learn as they drive.")
checkpoints = click.option(
    "--checkpoints",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="A folder where each agent keeps what it has learned as NAME.npz, and resumes from.",
)


def timeout(default: float) -> Any:
    """How long a request to a running team may take."""
    return click.option("--timeout", type=click.FloatRange(0, 86_400), default=default, help="Seconds to wait.")
