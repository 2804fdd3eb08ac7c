"""`caql analyze`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from caql_ros.cli import options

MOST_ROWS = 30  # Of the table of ends, so that it fits on a screen.


@click.command()
@click.argument("game")
@click.option(
    "--start", metavar="A1,A2,...", show_default="uniform", help="Each agent's first action, or policy number."
)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Draw the best-response graph in this file."
)
@click.option("--trials", type=click.IntRange(0, 100_000), default=1000, help="Trials of the learner; 0 for none.")
@click.option("--phases", type=click.IntRange(min=1), show_default="5 mean times", help="Phases of a trial.")
@click.option("--phase-steps", type=click.IntRange(min=1), default=1000, help="Steps of a phase, T.")
@click.option("--rho", type=click.FloatRange(0, 1), default=0.1, help="The learner's chance of a uniform action, ρ.")
@click.option("--delta", type=click.FloatRange(min=0), default=1e-4, help="The learner's tolerance, δ.")
@options.seed
@options.as_json
def command(
    game: str, start: str | None, out: Path | None, trials: int, phases: int | None, as_json: bool, **learner: Any
) -> None:
    """Where best-reply updating ends in GAME, a YAML file or a built-in game such as `climbing`."""
    from caql_ros.games.game_file import load_game
    from caql_ros.papers.analysis import Analysis

    analysis = Analysis(load_game(game), None if start is None else tuple(map(click.INT, start.split(","))))
    result = analysis.summary()
    if out:
        from caql_ros.plots.game_graph import draw_game_graph

        draw_game_graph(analysis, out)
    if trials:
        phases = phases or analysis.phases_to_settle()
        with options.progress("Learning", phases) as advance:
            result |= analysis.observe(trials, phases, progress=advance, **learner)
    options.show(result, _describe(result), as_json)


def _describe(result: dict[str, Any]) -> str:
    ends = [f"equilibrium {actions}" for actions in result["equilibria"]]
    ends += [f"closed cycle of {len(cycle)} through {cycle[0]}" for cycle in result["cycles"]]
    chances = result["probability"] + result["cycle_probability"]
    seen = result.get("observed", []) + result.get("cycle_observed", [])
    shown = sorted(sorted(range(len(ends)), key=lambda end: -chances[end])[:MOST_ROWS])
    width = max(len(ends[end]) for end in shown)
    lines = [f"{'Ends in':{width}}  closed form" + ("  learner" if seen else "")]
    lines += [f"{ends[end]:{width}}  {chances[end]:11.4f}" + (f"  {seen[end]:7.3f}" if seen else "") for end in shown]
    if len(ends) > MOST_ROWS:
        lines.append(f"and {len(ends) - MOST_ROWS:,} less likely ends, which --json lists")
    if seen:
        lines.append(
            f"Learner: {result['trials']:,} trials of {result['phases']} phases; "
            f"{result['observed_elsewhere']:.3f} of them ended elsewhere."
        )
    lines.append(f"Mean time: {result['mean_time']:.4g} updates, among {result['joint_policies']:,} joint policies.")
    if result["weakly_acyclic"]:
        lines.append(f"Weakly acyclic, with L = {result['longest_path']}.")
    elif (longest := result["longest_path_to_any_equilibrium"]) is not None:
        lines.append(f"Weakly acyclic only with its tied equilibria as the bias set, with L = {longest}.")
    else:
        lines.append("Not weakly acyclic.")
    return "\n".join(lines)
