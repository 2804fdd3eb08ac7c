"""Run one section of the benchmarks, store its rows under docs/results/, and write docs/results.md again."""

import os
import sys
from importlib import import_module

import click

from benchmarks.store import ROOT, SECTIONS


@click.command(help=__doc__, no_args_is_help=True, context_settings={"allow_interspersed_args": False})
@click.argument("section", type=click.Choice([*SECTIONS, "page"]))
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def main(section: str, arguments: tuple[str, ...]) -> None:
    # Set before NumPy is imported, and for child processes too. The ROS sections use the tests' stand-in bases.
    sys.path.append(str(ROOT / "test"))
    paths = [str(ROOT), str(ROOT / "test"), *filter(None, [os.environ.get("PYTHONPATH")])]
    os.environ.update(PYTHONPATH=os.pathsep.join(paths), OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    import_module(f"benchmarks.{section}").main(list(arguments), prog_name=f"python -m benchmarks {section}")


main()
