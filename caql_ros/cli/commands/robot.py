"""`caql robot`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from caql_ros.cli import options, run_options

if TYPE_CHECKING:
    from caql_ros.bringup.plan import Plan


@click.command()
@click.argument("scenario")
@click.argument("name")
@run_options.policy
@run_options.learner
@run_options.allow
@run_options.train_steps
@run_options.learn
@run_options.checkpoints
@click.option(
    "--localization",
    type=click.Choice(["odom", "mocap", "amcl"]),
    help="The pose source, in place of the scenario's. amcl also starts Nav2's map server and AMCL.",
)
@options.seed
def command(**settings: Any) -> None:
    """Start one real robot's agent and guard, aboard.

    `caql run SCENARIO --backend real` starts the rest, and nothing moves before `caql arm`.
    """
    from concurrent.futures import ProcessPoolExecutor

    from caql_ros.bringup.supervisor import supervise

    # Reading a scenario loads SciPy, which would stay in the robot's memory for the whole run.
    with ProcessPoolExecutor(1) as reader:
        plan = reader.submit(_compose, settings).result()
    if error := supervise(plan).error:
        raise error


def _compose(settings: dict[str, Any]) -> Plan:
    from caql_ros.bringup.compose import robot_plan

    return robot_plan(**settings)
