"""Running every experiment of both papers, through joblib."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from caql_ros.files import CONFIG, read_yaml
from caql_ros.papers import runs
from caql_ros.papers.convergence import Errors, track_errors
from caql_ros.papers.references import CASES, Reference
from caql_ros.papers.runs import Run, Table

_SEEDS_A_JOB = 10


class Size(NamedTuple):
    """How much is run."""

    seeds: int = 100  # of the paper's own experiment
    other_seeds: int = 20  # of every other row
    long_steps: int = 1_000_000
    episodes: int = 200  # of each seed's test
    optimum_episodes: int = 40_000
    trials: int = 1000  # of the games


QUICK = Size(seeds=5, other_seeds=2, long_steps=50_000, episodes=100, optimum_episodes=4000, trials=100)


class Results(NamedTuple):
    size: Size
    runs: list[Run]
    references: list[Reference]
    errors: list[Errors]


def published() -> dict[Table, dict[str, Any]]:
    """The paper's tables: for each controller, each statistic's mean and, where given, its standard deviation."""
    entries = read_yaml(CONFIG / "published.yaml")
    return {Table(number, entry["scenario"], entry["partition"]): entry for number, entry in enumerate(entries, 1)}


def experiments(size: Size, seed: int) -> list[Any]:
    """Every job, for seeds `seed`, `seed` + 1, ..."""
    tables = list(published())

    def blocks(count: int) -> list[tuple[Table, range, int]]:
        seeds = range(seed, seed + count)
        firsts = range(0, count, _SEEDS_A_JOB)
        return [(table, seeds[first : first + _SEEDS_A_JOB], size.episodes) for table in tables for first in firsts]

    # The longest jobs come first, so that no worker is left with one at the end.
    work = [delayed(runs.long_runs)(*block, size.long_steps) for block in blocks(size.other_seeds)]
    work += [delayed(track_errors)(per_cell, size.long_steps, seed) for per_cell in (False, True)]
    work += [delayed(case)(size.trials, seed) for case in CASES]
    work += [delayed(runs.optimum_runs)(pair, seed, size.optimum_episodes) for pair in (tables[:2], tables[2:])]
    work += [delayed(runs.replay_runs)(*block) for block in blocks(size.other_seeds)]
    work += [delayed(runs.online_runs)(*block, "equation_9") for block in blocks(size.other_seeds)]
    return work + [delayed(runs.online_runs)(*block) for block in blocks(size.seeds)]


def reproduce(
    size: Size | None = None, seed: int = 0, jobs: int = -1, progress: Callable[[int], object] = lambda jobs: None
) -> Results:
    """Run the experiments on joblib's active backend. The results do not depend on how many `jobs` run at once."""

    class Reporting(Parallel):
        told = 0

        def print_progress(self) -> None:
            before, self.told = self.told, self.n_completed_tasks
            progress(self.told - before)

    size = size or Size()
    rows = [row for part in Reporting(n_jobs=jobs, batch_size=1)(experiments(size, seed)) for row in part]
    by_kind: list[Any] = [[row for row in rows if isinstance(row, kind)] for kind in (Run, Reference, Errors)]
    return Results(size, *by_kind)
