"""A verdict on each claim of the papers, worked out from the results by fixed rules."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from caql_ros.papers import runs
from caql_ros.papers.reproduction import Results, published
from caql_ros.papers.sweep import sweep_medians

CLEAR_LEAD = 3.0
"""A lead in return that counts as clear: a tenth of the published returns. The paper's own leads are 4.8 to 11.7."""
NOISE = 0.02
"""A share of a median that is no difference: about half the way between the quartiles of a long run's return."""


class Verdict(NamedTuple):
    """A claim, and whether each check of it holds. A check's text gives its figures."""

    claim: str
    checks: dict[str, bool]

    @property
    def verdict(self) -> str:
        """`reproduced`, `in part` or `not reproduced`."""
        held = list(self.checks.values())
        return "reproduced" if all(held) else "in part" if any(held) else "not reproduced"

    def checks_that(self, hold: bool) -> list[str]:
        """The texts of the checks that hold, or of those that fail."""
        return [text for text, holds in self.checks.items() if holds == hold]


def verdicts(results: Results) -> list[Verdict]:
    """Melo and Ribeiro's claims, then those of the slides."""
    bap, notebooks = (
        [row for row in results.references if row.case.startswith("BAP") == is_bap] for is_bap in (True, False)
    )
    agreeing = sum(row.agrees for row in notebooks)
    return [
        _order(results, "In the room", (1, 2)),
        _order(results, "In the corridors", (3, 4)),
        _any_epsilon(results),
        _fewer_suboptimal_moves(results),
        _published_returns(results),
        _hard_against_soft(results),
        _theorem_3(results),
        Verdict("BAP ends at an optimal joint move", {f"{row.case}: {row.ours}": row.agrees for row in bap}),
        *(Verdict(f"Slides: {each.claim[0].lower()}{each.claim[1:]}", each.checks) for each in results.slides),
        Verdict(
            "Slides: the values in the first author's notebooks",
            {f"{agreeing} of {len(notebooks)} reference cases agree": agreeing == len(notebooks)},
        ),
    ]


def _seeds(results: Results, table: int, steps: int, controller: str, statistic: str = "return_mean") -> list[float]:
    key = (table, runs.method_name(steps), controller)
    return [getattr(run, statistic) for run in results.runs if run[:3] == key]


def _median(results: Results, table: int, steps: int, controller: str, statistic: str = "return_mean") -> float:
    return float(np.median(_seeds(results, table, steps, controller, statistic)))


def _cases(results: Results, tables: Iterable[int]) -> list[tuple[str, int, int]]:
    """Each table's long and short training: a label, the table and the steps."""
    lengths = (results.size.long_steps, runs.PAPER_STEPS)
    return [(f"Table {table}, {steps:,} steps", table, steps) for steps in lengths for table in tables]


def _order(results: Results, where: str, tables: Iterable[int]) -> Verdict:
    checks = {}
    for label, table, steps in _cases(results, tables):
        central, caql, alone = (_median(results, table, steps, name) for name in ("central", "abap", "uncoordinated"))
        checks[f"{label}: {central:.1f}, {caql:.1f}, {alone:.1f}"] = central >= caql >= alone + CLEAR_LEAD
    return Verdict(f"{where}, the returns are in the order centralized ≥ CAQL ≥ uncoordinated + {CLEAR_LEAD:g}", checks)


def _any_epsilon(results: Results) -> Verdict:
    """Section 5.2 says that the algorithm does not depend critically on ε."""
    checks = {}
    for (table, steps), by_epsilon in sweep_medians(results.sweep).items():
        for epsilon, (_, caql, _, alone) in by_epsilon.items() if steps == results.size.long_steps else ():
            checks[f"Table {table}, ε = {epsilon}: {caql:.1f}, {alone:.1f}"] = caql >= alone + CLEAR_LEAD
    return Verdict(f"CAQL leads the uncoordinated team by {CLEAR_LEAD:g} at any ε (long training, by sets)", checks)


def _fewer_suboptimal_moves(results: Results) -> Verdict:
    checks = {}
    for label, table, steps in _cases(results, (1, 2, 3, 4)):
        caql, alone = (_median(results, table, steps, name, "suboptimal_mean") for name in ("abap", "uncoordinated"))
        checks[f"{label}: {caql:.1f}, {alone:.1f}"] = caql < alone
    return Verdict("CAQL makes fewer suboptimal moves than the uncoordinated team", checks)


def _published_returns(results: Results) -> Verdict:
    checks = {}
    for table, entry in published().items():
        theirs = entry["central"][0][0]
        low, high = np.quantile(_seeds(results, table.number, runs.PAPER_STEPS, "central"), [0.25, 0.75])
        checks[f"Table {table.number}: {theirs} against {low:.1f} to {high:.1f}"] = bool(low <= theirs <= high)
    return Verdict(
        f"{runs.PAPER_STEPS:,} steps give the published centralized return: it lies between our quartiles", checks
    )


def _hard_against_soft(results: Results) -> Verdict:
    checks = {}
    steps = results.size.long_steps
    for pair in ((1, 2), (3, 4)):
        for statistic, name in (("return_mean", "return"), ("crashes_mean", "crashes")):
            hard, soft = (_median(results, table, steps, "central", statistic) for table in pair)
            checks[f"Tables {pair[0]} and {pair[1]}, {name}: {hard:.2f}, {soft:.2f}"] = hard > soft * (1 + NOISE)
    return Verdict(f"Hard sets earn more, and soft sets crash less (centralized, {steps:,} steps)", checks)


def _theorem_3(results: Results) -> Verdict:
    """The rate holds if the error over the bound stays level. Twice its first value leaves room for noise."""
    checks = {}
    for errors in results.errors:
        first, last = errors.over_bound[[0, -1]]
        checks[f"{errors.rule}, γ = {errors.discount}: {first:.1f}, then {last:.1f}"] = bool(last < 2 * first)
    return Verdict("Theorem 3: Q-SSA's error stays within a constant times the bound 𝓔", checks)
