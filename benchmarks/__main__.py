"""Run the benchmarks, each in a process of its own with one BLAS thread, and print their tables as Markdown."""

import os
import subprocess
import sys
from pathlib import Path

import click

ROOT = Path(__file__).parents[1]
SECTIONS = ("calls", "commands", "nodes", "stops", "quality", "habit", "online", "fleets", "localization", "learners")


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
def main(sections: tuple[str, ...]) -> None:
    paths = [str(ROOT), str(ROOT / "test"), *filter(None, [os.environ.get("PYTHONPATH")])]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    failed = []
    for section in sections or SECTIONS:
        click.echo(f"## {section}\n")
        if subprocess.run([sys.executable, "-m", f"benchmarks.{section}"], env=env, cwd=ROOT).returncode:
            failed.append(section)
    if failed:
        raise click.ClickException(f"these did not finish: {', '.join(failed)}")


main()
