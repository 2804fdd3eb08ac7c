"""The reproduction's results as Markdown and CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from caql_ros import __version__
from caql_ros.files import atomic_write
from caql_ros.papers.references import Reference
from caql_ros.papers.reproduction import Results, published
from caql_ros.papers.runs import CONTROLLERS, SETTLED, STATISTICS, Run, Swept
from caql_ros.papers.sweep import SWEPT_CONTROLLERS, sweep_medians
from caql_ros.papers.verdicts import verdicts
from caql_ros.team.agent import COORDINATORS

_DIGITS = dict(zip(STATISTICS, (1, 2, 2, 1), strict=True))
_LESS_IS_BETTER = ("crashes_mean", "suboptimal_mean")


class Spread(NamedTuple):
    """One statistic over the seeds."""

    table: int
    method: str
    controller: str
    statistic: str
    seeds: int
    median: float
    lower_quartile: float
    upper_quartile: float
    best: float


def spreads(runs: Sequence[Run]) -> list[Spread]:
    """Every table's rows in the order shown: `online` by its steps, `replay`, the optimum."""
    groups: dict[tuple[int, str, str], list[Run]] = {}
    for run in sorted(runs, key=lambda run: (run.table, _rank(run.method))):
        groups.setdefault((run.table, run.method, run.controller), []).append(run)
    found = []
    for key, group in groups.items():
        for name in STATISTICS:
            levels = [0.5, 0.25, 0.75, 0 if name in _LESS_IS_BETTER else 1]
            found.append(
                Spread(*key, name, len(group), *np.quantile([getattr(r, name) for r in group], levels).tolist())
            )
    return found


def _rank(method: str) -> tuple[bool, bool, bool, int, str]:
    return method == "optimum", "replay" in method, "equation" not in method, len(method), method


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """A table in GitHub's Markdown."""
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (header, ["---"] * len(header), *rows))


def markdown(results: Results) -> str:
    """The whole report."""
    size, ours = results.size, spreads(results.runs)
    parts = [
        "# The papers' results beside ours\n",
        f"Written by `caql reproduce` of caql_ros {__version__}.\n",
        "## Verdicts\n",
        "A claim is reproduced if all its checks hold, and in part if some do. Figures are medians over the seeds.\n",
        _verdicts(results),
        "## How to read the tables\n",
        "Published: the mean ± the standard deviation of an episode, from one training. Ours: the median (quartiles)\n"
        f"and the best over the seeds, each seed tested in {size.episodes:,} episodes and the optimum in "
        f"{size.optimum_episodes:,}.\n",
        "In `online`'s short runs ε falls, and ABAP compares positions in a history of 1,000. In its long runs ε is\n"
        f"held at {SETTLED['hard'].epsilon} (hard) or {SETTLED['soft'].epsilon} (soft), and ABAP compares sets in a "
        f"history of {SETTLED['hard'].history:,}.\n",
    ]
    for table, entry in published().items():
        rows = [["published", CONTROLLERS[c], 1, *(" ± ".join(map(str, v)) for v in entry[c])] for c in COORDINATORS]
        own = [spread for spread in ours if spread.table == table.number]
        for first in range(0, len(own), len(STATISTICS)):
            row = own[first : first + len(STATISTICS)]
            rows.append([row[0].method, CONTROLLERS[row[0].controller], row[0].seeds, *map(_cell, row)])
        parts.append(f"## Table {table.number}: `{table.scenario}`, {table.partition} partition\n")
        header = ["Method", "Controller", "Seeds", "Return", "Crashes", "Success", "Suboptimal moves"]
        parts.append(markdown_table(header, rows))
    parts += ["![Returns](returns.png)\n", "## How the order depends on ε\n", _sweep(results), "![ε](epsilon.png)\n"]
    parts += ["## Q-SSA on a finite MDP\n", _convergence(results), "![Errors](convergence.png)\n"]
    parts += ["## The slides' claims\n", "![The phased learner](phased.png)\n", "## Reference cases\n"]
    cases = [(*row[:3], "yes" if row.agrees else "no") for row in results.references]
    return "\n".join([*parts, markdown_table(["Case", "Reference", "Ours", "Agrees"], cases)])


def _verdicts(results: Results) -> str:
    rows = [
        [each.claim, f"**{each.verdict}**", *("<br>".join(each.checks_that(holds)) for holds in (True, False))]
        for each in verdicts(results)
    ]
    return markdown_table(["Claim", "Verdict", "Holds", "Fails"], rows)


def _sweep(results: Results) -> str:
    rows = [
        [table, f"{steps:,}", epsilon, *(f"{median:.1f}" for median in medians)]
        for (table, steps), by_epsilon in sweep_medians(results.sweep).items()
        for epsilon, medians in by_epsilon.items()
    ]
    seeds = len({row.seed for row in results.sweep})
    return (
        f"The median return of {seeds} seeds. Each ε is held through training and test, on the same tables θ.\n\n"
        + markdown_table(["Table", "Steps", "ε", *SWEPT_CONTROLLERS], rows)
    )


def _cell(spread: Spread) -> str:
    median, lower, upper, best = (f"{value:.{_DIGITS[spread.statistic]}f}" for value in spread[-4:])
    return median if median == lower == upper == best else f"{median} ({lower} to {upper}), {best}"


def _convergence(results: Results) -> str:
    first, last = results.errors[0].steps[[0, -1]]
    header = [
        "Rule",
        "γ",
        f"Share of the error left after {last:,} steps",
        f"Error / 𝓔 after {first:,}",
        f"After {last:,}",
    ]
    rows = [
        [e.rule, e.discount, f"{e.relative[-1]:.4f}", *(f"{e.over_bound[k]:.1f}" for k in (0, -1))]
        for e in results.errors
    ]
    return markdown_table(header, rows)


def write_tables(results: Results, folder: Path) -> None:
    """Write `results.md`, and `tables.csv`, `runs.csv`, `epsilon.csv` and `references.csv`."""
    paper = [
        (table.number, "published", controller, name, 1, value[0], "", "", "")
        for table, entry in published().items()
        for controller in COORDINATORS
        for name, value in zip(STATISTICS, entry[controller], strict=True)
    ]
    texts = {
        "results.md": markdown(results),
        "tables.csv": _csv([Spread._fields, *paper, *spreads(results.runs)]),
        "runs.csv": _csv([Run._fields, *results.runs]),
        "epsilon.csv": _csv([Swept._fields, *results.sweep]),
        "references.csv": _csv([Reference._fields, *results.references]),
    }
    for name, text in texts.items():
        with atomic_write(folder / name) as stream:
            stream.write(text.encode())


def _csv(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
