"""Independent jobs on joblib's active backend: this machine's cores, or a cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from joblib import Parallel


def run_jobs(work: Iterable[Any], jobs: int, progress: Callable[[int], object]) -> list[Any]:
    """The results of `joblib.delayed` calls, in order. `progress` is told how many more have finished."""

    class Reporting(Parallel):
        told = 0

        def print_progress(self) -> None:
            before, self.told = self.told, self.n_completed_tasks
            progress(self.told - before)

    return Reporting(n_jobs=jobs, batch_size=1)(work)
