"""`caql doctor`."""

import click

from caql_ros.cli import options


@click.command()
@click.argument("scenario")
@click.option("--localization", type=click.Choice(["odom", "mocap", "amcl"]), help="In place of the scenario's.")
@click.option("--timeout", type=click.FloatRange(1, 600), default=6.0, help="Seconds to wait for missing topics.")
@options.as_json
def command(scenario: str, localization: str | None, timeout: float, as_json: bool) -> None:
    """Check live robots before a run: topics, types, QoS, rates, pose against map, and battery."""
    from caql_ros.bringup.packages import require_ros
    from caql_ros.errors import RunError
    from caql_ros.world.scenario_file import load_scenario

    team = load_scenario(scenario)
    require_ros()

    from caql_ros.ros.doctor import doctor

    robots = doctor(team, timeout, localization)
    unfit = [name for name, findings in robots.items() if any(level == "error" for level, _ in findings.values())]
    lines = []
    for name, findings in robots.items():
        lines.append(name)
        for subject, (level, text) in findings.items():
            colour = {"ok": "green", "warning": "yellow", "error": "red"}[level]
            lines.append(f"  {click.style(level.ljust(7), fg=colour)}  {subject:9}  {text}")
    checks = {name: {key: each._asdict() for key, each in findings.items()} for name, findings in robots.items()}
    options.show({"ready": not unfit, "robots": checks}, "\n".join(lines), as_json)
    if unfit:
        raise RunError(f"not ready to drive: {', '.join(unfit)}")
