"""The common form of a section: a command that yields rows. Its module's docstring is its title and its method."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import click
from joblib import Parallel, delayed

from benchmarks import store
from benchmarks.store import Row
from caql_ros.errors import InputError


def section(*case: str) -> Callable[[Callable[..., Iterable[Row]]], click.Command]:
    """Make the command of a function that yields rows.

    The columns named in `case` say what was measured. A run replaces the stored rows of the cases that it measures,
    and keeps the others. Each row is stored as it comes, so a run that is cut short loses nothing.
    """

    def decorate(measure: Callable[..., Iterable[Row]]) -> click.Command:
        name = measure.__module__.rpartition(".")[2]

        @click.command(help=sys.modules[measure.__module__].__doc__, context_settings={"show_default": True})
        @click.option("--dry", is_flag=True, help="Print the rows, and store nothing.")
        @functools.wraps(measure)
        def command(dry: bool, **options: Any) -> None:
            from benchmarks import page  # It imports the sections.

            origin, rows = store.provenance(name, sys.argv[2:]), []
            try:
                for row in measure(**options):
                    click.echo(", ".join(f"{key}: {value}" for key, value in row.items() if value != ""), err=True)
                    rows.append({key: str(value) for key, value in row.items()} | origin)
                    if not dry:
                        measured = {_values(row, case) for row in rows}
                        kept = [old for old in store.read(name) if _values(old, case) not in measured]
                        store.write(name, kept + rows)
            except InputError as error:
                raise click.ClickException(str(error)) from error
            finally:
                if rows:
                    click.echo(page.table(name, rows))
                if not dry:
                    page.write()

        return command

    return decorate


def _values(row: Row, columns: Iterable[str]) -> tuple[str, ...]:
    return tuple(row.get(column, "") for column in columns)


def seeded(default: int, first: int = 0) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The options --seeds, --first-seed and --jobs. The function gets `seeds` as a range, and `jobs`."""

    def decorate(measure: Callable[..., Any]) -> Callable[..., Any]:
        @click.option("--seeds", type=click.IntRange(min=1), default=default, help="How many seeds.")
        @click.option("--first-seed", type=click.IntRange(min=0), default=first)
        @click.option("--jobs", type=click.IntRange(min=1), default=1, help="Worker processes.")
        @functools.wraps(measure)
        def with_range(seeds: int, first_seed: int, **options: Any) -> Any:
            return measure(seeds=range(first_seed, first_seed + seeds), **options)

        return with_range

    return decorate


def each(measure: Callable[..., Row], cases: Iterable[tuple[Any, ...]], jobs: int) -> Iterator[Row]:
    """The row of each case, in order, from `jobs` processes."""
    return Parallel(jobs, return_as="generator", batch_size=1)(delayed(measure)(*case) for case in cases)
