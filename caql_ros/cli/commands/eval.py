"""`caql eval`."""

import click

from caql_ros.cli import options


@click.command()
@click.argument("file")
@click.option("--episodes", type=click.IntRange(1, 1_000_000), default=1000, help="How many to play.")
@options.coordinator
@click.option("--starts", type=click.Choice(["random", "scenario"]), default="random", help="Where episodes begin.")
@options.allow
@options.seed
@options.as_json
def command(file: str, episodes: int, coordinator: str, starts: str, seed: int, as_json: bool) -> None:
    """Test a policy file in the step simulator."""
    from caql_ros import evaluate, load_team

    team = load_team(file, seed)
    with options.progress("Testing", episodes) as advance:
        result = evaluate(team, episodes, coordinator, seed, starts, progress=advance).summary()
    lines = [
        "{name}, {episodes:,} episodes from {starts} starts, {coordinator}",
        "  success      {success_rate:.1%}",
        "  return       {return_mean:.2f} ± {return_std:.2f}",
        "  steps home   {steps_mean:.1f}" + (" (alone: {solo_steps_mean:.1f})" if result["solo_steps_mean"] else ""),
        "  crashes      {crashes_mean:.3f} an episode"
        if team.scenario.is_points
        else "  guard stops  {guard_stops_mean:.3f} an episode",
        "  suboptimal   {suboptimal_mean:.3f} an episode",
    ]
    text = "\n".join(lines).format(name=team.scenario.name, starts=starts, coordinator=coordinator, **result)
    options.show(result, text, as_json)
