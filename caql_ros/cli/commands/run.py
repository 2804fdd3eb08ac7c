"""`caql run`."""

from pathlib import Path
from typing import Any

import click

from caql_ros.cli import options, run_options


@click.command()
@click.argument("scenario")
@click.option(
    "--backend",
    type=click.Choice(["auto", "builtin", "gazebo", "classic", "real"]),
    default="auto",
    help="auto takes the first that is installed of gazebo, classic and builtin.",
)
@click.option(
    "--laps",
    type=click.IntRange(min=0),
    help="End after this many laps; 0 for no limit.  [default: 2, or 0 if a robot is idle]",
)
@click.option(
    "--steps", type=click.IntRange(min=0), default=0, help="End after this many steps of 2 s; 0 for no limit."
)
@click.option("--explore", type=click.IntRange(min=0), default=0, help="Steps of 2 s to explore before the first lap.")
@click.option(
    "--speed",
    type=click.FloatRange(0, 1000),
    default=1.0,
    help="A simulation's multiple of real time; 0 for as fast as is safe.",
)
@click.option("--headless", is_flag=True, help="Do not open Gazebo's window.")
@click.option("--rviz", is_flag=True, help="Open RViz.")
@run_options.policy
@run_options.learner
@run_options.allow
@run_options.train_steps
@run_options.learn
@options.coordinator
@run_options.checkpoints
@click.option(
    "--record",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="A folder for the run's record.",
)
@options.seed
@options.as_json
def command(as_json: bool, **settings: Any) -> None:
    """Drive a team on ROS 2, in a simulator or on real robots."""
    from caql_ros.bringup.compose import team_plan
    from caql_ros.bringup.supervisor import supervise

    outcome = supervise(team_plan(**settings))
    if outcome.summary:
        options.show(outcome.summary, outcome.line, as_json)
    if outcome.error:
        raise outcome.error
