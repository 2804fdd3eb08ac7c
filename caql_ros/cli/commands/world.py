"""`caql world`."""

from pathlib import Path

import click


@click.command()
@click.argument("scenario")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The SDF file to write.")
@click.option("--classic", is_flag=True, help="Write it for Gazebo Classic 11 with gazebo_ros.")
def command(scenario: str, out: Path, classic: bool) -> None:
    """Write a scenario's Gazebo world."""
    from caql_ros.files import atomic_write
    from caql_ros.gazebo.sdf import world_sdf
    from caql_ros.world.scenario_file import load_scenario

    world = world_sdf(load_scenario(scenario), classic)
    with atomic_write(out) as stream:
        stream.write(world.encode())
    click.echo(f"Wrote {out}")
