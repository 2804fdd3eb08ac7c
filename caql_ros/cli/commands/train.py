"""`caql train`."""

import time
from pathlib import Path

import click

from caql_ros.cli import options


@click.command()
@click.argument("scenario")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The policy file to write.")
@click.option("--steps", type=click.IntRange(min=0), help="Team steps of experience.  [default: 10000 for replay]")
@click.option("--from", "record", type=click.Path(path_type=Path), help="Learn from this run's record instead.")
@click.option("--learner", help="replay, online, phased or module:Class.  [default: the scenario's, else replay]")
@options.allow
@options.seed
@options.as_json
def command(
    scenario: str, out: Path, steps: int | None, record: Path | None, learner: str | None, seed: int, as_json: bool
) -> None:
    """Train a team in the step simulator.

    SCENARIO is a built-in name or a file. Robots need no training to drive with the default learner.
    """
    import caql_ros
    from caql_ros.files import check_output
    from caql_ros.team.conditions import conditions, describe
    from caql_ros.team.team import Team
    from caql_ros.team.training import learn

    if record and steps is not None:
        raise click.UsageError("give --steps or --from, not both")
    began, loaded = time.perf_counter(), caql_ros.load_scenario(scenario)
    experience = caql_ros.load_record(record).experience(loaded) if record else None
    team = Team.untrained(loaded, learner, seed)
    check_output(out)
    with options.progress("Training", steps or team.agents[0].learner.default_steps) as advance:
        learn(team, steps, seed, experience, advance)
    caql_ros.save_team(team, out)
    seconds = time.perf_counter() - began
    result = {"steps": team.steps, "seconds": seconds, "learner": team.learner_name, "out": str(out)}
    text = f"Learned {loaded.name} from {team.steps:,} steps in {seconds:.1f} s. Wrote {out}."
    if met := conditions(team):
        result["theorem_conditions"], text = met, f"{describe(met)}\n{text}"
    options.show(result, text, as_json)
