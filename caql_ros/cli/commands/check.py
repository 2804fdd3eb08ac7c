"""`caql check`."""

from pathlib import Path

import click

from caql_ros.cli import options

_GAPS_SHOWN = 10  # A ragged map can have hundreds, which would bury the rest.


@click.command()
@click.argument("scenario")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Draw the scenario in this PNG file.")
@options.as_json
def command(scenario: str, out: Path | None, as_json: bool) -> None:
    """Validate a scenario, draw it, and print the widths that its robots need and the gaps that lack them."""
    from caql_ros import describe, load_scenario

    loaded = load_scenario(scenario)
    facts = describe(loaded)
    lines = [f"{loaded.name} is valid: {facts['free_area']:.1f} m² of free floor."]
    if facts["turn"]:
        lines.append(f"N, S, E and W are turned by {facts['turn']:.1f}° anticlockwise.")
    for name, motion in facts["motion"].items():
        line = "{} ({model}): needs {width_to_drive:.3f} m to drive"
        line += ", {width_to_pass:.3f} m to pass a teammate." if motion["width_to_pass"] else "."
        lines.append(line.format(name, **motion))
    for gap in facts["too_tight"][:_GAPS_SHOWN]:
        line = "The gap at ({x:.2f}, {y:.2f}) is too tight for {0}: it has {width:.3f} m of {width_to_drive:.3f} m."
        lines.append(line.format(gap["robots"][0] + " and robots of its size" * (len(gap["robots"]) > 1), **gap))
    if len(facts["too_tight"]) > _GAPS_SHOWN:
        lines.append(f"--json lists all {len(facts['too_tight'])} gaps that are too tight.")
    if out:
        from caql_ros.plots.scenario import draw_scenario

        draw_scenario(loaded, out, facts["too_tight"])
        lines.append(f"Drew {out}.")
    options.show(facts, "\n".join(lines), as_json)
