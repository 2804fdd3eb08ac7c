"""The sweep over ε, summed up."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from caql_ros.papers.runs import Swept

SWEPT_CONTROLLERS = ("Centralized", "CAQL by sets", "CAQL by positions", "Uncoordinated")


def sweep_medians(sweep: Sequence[Swept]) -> dict[tuple[int, int], dict[float, tuple[float, ...]]]:
    """By table and steps, then by ε: the median return under each of `SWEPT_CONTROLLERS`."""
    found: dict[tuple[int, int], dict[float, tuple[float, ...]]] = {}
    for key in sorted({(row.table, row.steps, row.epsilon) for row in sweep}):
        sets, positions = (
            [row for row in sweep if (row.table, row.steps, row.epsilon) == key and row.compare == compare]
            for compare in ("sets", "positions")
        )
        columns = zip(sets, positions, strict=True)
        returns = [(one.central, one.abap, other.abap, one.uncoordinated) for one, other in columns]
        found.setdefault(key[:2], {})[key[2]] = tuple(np.median(returns, axis=0).tolist())
    return found
