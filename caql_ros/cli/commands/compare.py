"""`caql compare`."""

from __future__ import annotations

from pathlib import Path

import click

from caql_ros.cli import options

FILES = ("runs.csv", "summary.csv", "curves.png")


@click.command()
@click.argument("scenarios", nargs=-1, required=True)
@click.option(
    "--learner",
    "learners",
    multiple=True,
    default=["replay"],
    help="replay, online, phased or module:Class; with --minutes also none. Repeat it for several.",
)
@click.option(
    "--coordinator",
    "coordinators",
    multiple=True,
    default=["abap"],
    help="abap, central, uncoordinated or, without --minutes, module:Class. Repeat it for several.",
)
@click.option("--seeds", type=click.IntRange(1, 10_000), default=5, help="How many seeds, counted from --seed.")
@click.option(
    "--steps",
    type=click.IntRange(min=0),
    multiple=True,
    help="Team steps to train on. Repeat it for a curve.  [default: 100, 1000, 10000]",
)
@click.option("--episodes", type=click.IntRange(1, 1_000_000), help="In each test.  [default: 100]")
@click.option("--minutes", type=float, help="Drive Pilots to endless goals for this long, in place of such tests.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    default="comparison",
    help="The folder for the results.",
)
@click.option("--jobs", type=click.IntRange(min=1), show_default="one a core", help="Worker processes.")
@options.allow
@options.seed
@options.as_json
def command(
    scenarios: tuple[str, ...],
    learners: tuple[str, ...],
    coordinators: tuple[str, ...],
    seeds: int,
    steps: tuple[int, ...],
    episodes: int | None,
    minutes: float | None,
    out: Path,
    jobs: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Compare learners and coordinators over scenarios and seeds, with intervals, curves and CSV.

    Each SCENARIO is a built-in name or a file.
    """
    from caql_ros import load_scenario
    from caql_ros.comparison import summary
    from caql_ros.comparison.experiment import Comparison
    from caql_ros.files import check_output
    from caql_ros.plots.comparison import comparison_figure
    from caql_ros.plots.saving import save_figure

    if minutes is not None and (steps or episodes):
        raise click.UsageError("--steps and --episodes are for the step simulator, and not for --minutes")
    loaded, unit = [load_scenario(name) for name in scenarios], "steps" if minutes is None else "minutes"
    sizes = steps or Comparison.steps, episodes or Comparison.episodes
    comparison = Comparison(loaded, learners, coordinators, range(seed, seed + seeds), *sizes, minutes)
    out.mkdir(parents=True, exist_ok=True)
    runs_file, summary_file, picture = (out / name for name in FILES)
    for file in (runs_file, summary_file, picture):
        check_output(file)
    with options.progress("Comparing", len(comparison.work())) as advance:
        points = comparison.run(jobs or -1, advance)
    curves = summary.means(points)
    summary.write_points(points, unit, runs_file)
    summary.write_means(curves, unit, summary_file)
    save_figure(comparison_figure(curves, unit), picture)
    rows = [mean._asdict() | {"figures": {k: v._asdict() for k, v in mean.figures.items()}} for mean in curves]
    end = f"after {max(comparison.steps):,} steps" if minutes is None else f"at the end of {minutes:g} minutes"
    over = f"Mean ± 95% interval over {seeds} seeds" if seeds > 1 else "One seed"
    text = "\n".join([*summary.tables(curves), f"{over}, {end}. Written to {out}."])
    options.show({"folder": str(out), "unit": unit, "means": rows}, text, as_json)
