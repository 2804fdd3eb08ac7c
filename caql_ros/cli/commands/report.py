"""`caql report`."""

from pathlib import Path

import click

from caql_ros.cli import options


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The page; by default beside FILE.")
@click.option("--pictures", type=click.Path(file_okay=False, path_type=Path), help="Also write each picture here.")
@click.option("--robot", "robots", multiple=True, help="Draw only this robot's values, and what it has learned.")
@click.option(
    "--place", "places", type=(str, float, float), multiple=True, metavar="NAME X Y", help="Where a teammate stands."
)
@click.option(
    "--curve-seeds",
    type=click.IntRange(min=0),
    help="Of a learning curve.  [default: 1; 0 for TurtleBots under replay]",
)
@click.option(
    "--seconds",
    type=click.FloatRange(min=1),
    help="The most that Pilots drive of their lap; inf for all.  [default: 800 / robots, at least 20]",
)
@options.allow
@options.seed
def command(
    file: Path,
    out: Path | None,
    pictures: Path | None,
    robots: tuple[str, ...],
    places: tuple[tuple[str, float, float], ...],
    curve_seeds: int | None,
    seconds: float | None,
    seed: int,
) -> None:
    """Write one offline HTML page about a run's record, a policy file or a scenario."""
    from caql_ros.files import check_output
    from caql_ros.plots.curve import budgets
    from caql_ros.plots.report import curve_count, policy_report, run_report, untrained_team
    from caql_ros.records.record import load_record
    from caql_ros.team.policy_file import load_team
    from caql_ros.world.scenario_file import builtin_names, load_scenario

    out = out or (file / "report.html" if file.is_dir() else file.with_suffix(".html"))
    check_output(out)
    held = {name: (x, y) for name, x, y in places}
    if file.is_dir():
        page = run_report(load_record(file), robots, held)
    else:
        is_scenario = file.suffix.lower() in (".yaml", ".yml") or (str(file) in builtin_names() and not file.exists())
        team = untrained_team(load_scenario(file), seed) if is_scenario else load_team(file, seed)
        check_output(out)
        with options.progress("Reporting", curve_count(team, curve_seeds) * len(budgets(team.steps))) as advance:
            page = policy_report(team, robots, held, seed, curve_seeds, advance, seconds)
    page.write(out)
    if pictures:
        page.write_pictures(pictures)
    click.echo(f"Wrote {out}")
