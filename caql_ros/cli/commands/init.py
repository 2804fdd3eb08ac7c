"""`caql init`."""

from pathlib import Path

import click

from caql_ros.cli import options


@click.command()
@click.argument("map_file", metavar="MAP", type=click.Path(path_type=Path))
@click.option("--robots", type=click.IntRange(1, 100), show_default="2, or all of a .scen", help="How many robots.")
@click.option("--places", type=click.IntRange(0, 1000), default=0, help="Name so many places, for jobs and not laps.")
@click.option("--model", default="burger", help="burger, waffle_pi or turtlebot4.")
@click.option("--cell", type=click.FloatRange(0.01, 100), help="For a MovingAI map: a cell's width in metres.")
@click.option("--map", "scen_map", type=click.Path(path_type=Path), help="For a .scen: its map, if not beside it.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default="scenario.yaml", help="A new file.")
@options.seed
@options.as_json
def command(
    map_file: Path,
    robots: int | None,
    places: int,
    model: str,
    cell: float | None,
    scen_map: Path | None,
    out: Path,
    seed: int,
    as_json: bool,
) -> None:
    """Write a commented scenario for a Nav2 or MovingAI map, or for a MovingAI .scen with its map.

    To try it without a map of your own, give `sample_house`.
    """
    from caql_ros import InputError, starter_scenario
    from caql_ros.files import atomic_write

    if out.exists():
        raise InputError(f"{out} exists already. Give --out another name, or remove it.")
    text = starter_scenario(map_file, robots, model, cell, out.parent, seed, scen_map, places)
    with atomic_write(out) as stream:
        stream.write(text.encode())
    options.show({"out": str(out)}, f"Wrote {out}. Look at it with: caql check {out} --out floor.png", as_json)
