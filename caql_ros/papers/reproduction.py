"""Running every experiment of both papers, through joblib."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from joblib import delayed

from caql_ros.files import CONFIG, read_yaml
from caql_ros.papers import runs
from caql_ros.papers.convergence import Errors, track_errors
from caql_ros.papers.references import CASES, Reference
from caql_ros.papers.runs import SETTLED, Run, Setting, Sweep, Swept, Table
from caql_ros.papers.slides import EXPERIMENTS, Curves
from caql_ros.parallel import run_jobs

_SEEDS_A_JOB = 20  # They learn side by side, which shares NumPy's cost a call among them.


class Size(NamedTuple):
    """How much is run."""

    seeds: int = 100  # of the paper's own experiment
    other_seeds: int = 20  # of every other row
    long_steps: int = 1_000_000
    episodes: int = 200  # of each seed's test
    optimum_episodes: int = 40_000
    trials: int = 1000  # of the games
    long_seeds: int = 20  # of the long training
    epsilons: tuple[float, ...] = (0.1, 0.3, 0.6, 0.8, 1.2)
    sweep_seeds: int = 10  # of each of those values of ε


QUICK = Size(
    seeds=5,
    other_seeds=2,
    long_steps=100_000,
    episodes=100,
    optimum_episodes=4000,
    trials=100,
    long_seeds=9,
    epsilons=(0.1, 0.8),
    sweep_seeds=2,
)


class Results(NamedTuple):
    size: Size
    runs: list[Run]
    references: list[Reference]
    errors: list[Errors]
    sweep: list[Swept]
    slides: list[Curves]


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
    online, sweep = delayed(runs.online_runs), Sweep(size.epsilons, range(seed, seed + size.sweep_seeds))
    work = [online(*block, size.long_steps, SETTLED[block[0].partition], sweep) for block in blocks(size.long_seeds)]
    work += [online(*block, runs.PAPER_STEPS, Setting(), sweep) for block in blocks(size.seeds)]
    work += [delayed(track_errors)(per_cell, size.long_steps, seed) for per_cell in (False, True)]
    work += [delayed(case)(size.trials, seed) for case in (*CASES, *EXPERIMENTS)]
    work += [delayed(runs.optimum_runs)(pair, seed, size.optimum_episodes) for pair in (tables[:2], tables[2:])]
    work += [delayed(runs.replay_runs)(*block) for block in blocks(size.other_seeds)]
    work += [online(*block, runs.PAPER_STEPS, Setting(), Sweep(), "equation_9") for block in blocks(size.other_seeds)]
    return work


def reproduce(
    size: Size | None = None, seed: int = 0, jobs: int = -1, progress: Callable[[int], object] = lambda jobs: None
) -> Results:
    """Run the experiments on joblib's active backend. The results do not depend on how many `jobs` run at once."""
    size = size or Size()
    rows = [row for part in run_jobs(experiments(size, seed), jobs, progress) for row in part]
    kinds = (Run, Reference, Errors, Swept, Curves)
    by_kind: list[Any] = [[row for row in rows if isinstance(row, kind)] for kind in kinds]
    return Results(size, *by_kind)
