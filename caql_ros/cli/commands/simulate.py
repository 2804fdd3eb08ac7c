"""`caql simulate`."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from caql_ros.cli import options, protection, run_options
from caql_ros.errors import RunError

_OUTAGE: dict[str, Any] = {"type": (str, float, float), "multiple": True, "metavar": "ROBOT START SECONDS"}


@click.command()
@click.argument("scenario")
@click.option("--laps", type=click.IntRange(min=1), help="End after this many laps.  [default: 2]")
@click.option("--minutes", type=float, help="Deal endless random goals for this many simulated minutes.")
@click.option("--robots", type=int, help="Take the first so many robots, or with --minutes add more at random places.")
@click.option("--noise", default=0.01, help="The standard deviation of each pose that a robot hears, in metres.")
@click.option("--delay", default=0.1, help="Seconds by which those poses are late.")
@click.option("--loss", default=0.0, help="The share of them that is lost, from 0 to 1.")
@click.option("--kill", **_OUTAGE, help="Kill a robot's Pilot for a time.")
@click.option("--cut-off", **_OUTAGE, help="Cut a robot off from the network for a time.")
@run_options.learn
@options.coordinator
@click.option("--policy", type=click.Path(dir_okay=False, path_type=Path), help="From `caql train`, or a checkpoint.")
@click.option("--learner", help="Without a policy: online, phased or module:Class, which is trained first.")
@click.option("--explore", type=click.IntRange(min=0), default=0, help="Steps of such a learner's exploration first.")
@options.allow
@run_options.checkpoints
@click.option("--record", type=click.Path(file_okay=False, path_type=Path), help="A folder for the run's record.")
@options.seed
@options.as_json
def command(
    scenario: str, robots: int | None, learner: str | None, kill: Any, cut_off: Any, as_json: bool, **settings: Any
) -> None:
    """Drive a team in continuous time, with no ROS.

    SCENARIO is a built-in name or a file. The exit status is 1 if a robot touches anything or the run cannot finish.
    """
    import caql_ros
    from caql_ros.records.checkpoints import checkpoint_file
    from caql_ros.records.summary import count, summary_line
    from caql_ros.simulation.loop import Outage
    from caql_ros.simulation.run import DEFAULT_LAPS, simulate
    from caql_ros.simulation.team_size import with_robots
    from caql_ros.simulation.views import Link

    loaded, minutes = caql_ros.load_scenario(scenario), settings["minutes"]
    link = Link(*(settings.pop(key) for key in ("noise", "delay", "loss")))
    outages = [replace(Outage(*given), killed=True) for given in kill] + [Outage(*given) for given in cut_off]
    if robots is not None:
        if robots > len(loaded.robots) and minutes is None:
            raise click.UsageError(f"{loaded.name} has laps for {len(loaded.robots)} robots. For more, give --minutes.")
        loaded = with_robots(loaded, robots, settings["seed"])
    if learner:
        if settings["policy"]:
            raise click.UsageError("give --policy or --learner, not both")
        caql_ros.allow_code(*[learner] * (":" in learner))
        loaded = replace(loaded, learning={**loaded.learning, "learner": learner})
    if settings["checkpoints"]:
        protection.allow_updates(checkpoint_file(settings["checkpoints"], name) for name in loaded.names)
    total = round(60 * minutes) if minutes and math.isfinite(minutes) else settings["laps"] or DEFAULT_LAPS
    with options.progress("Simulating", total) as advance:
        result = simulate(loaded, link=link, outages=outages, progress=advance, **settings)
    given_up = result.summary["goals_given_up"]
    text = summary_line(result.summary) + (f"\n{count(given_up, 'goal')} given up" if given_up else "")
    options.show(result.summary, text, as_json)
    if result.failure:
        raise RunError(result.failure)
