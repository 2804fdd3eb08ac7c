"""ORCA's settings.

Each scenario gets the setting with the least mean time over three seeds that no other section uses, where a failed lap
counts as 2.5 times the limit. A setting is dropped once its laps so far average 5% over the best. ORCA reads its
settings from these rows: `margin` is in metres, `horizon` in seconds and `keep_right` in degrees.
"""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Iterator
from functools import partial

import click

from benchmarks.contenders import entered
from benchmarks.laps import SCENARIOS
from benchmarks.limits import lap_limit
from benchmarks.peers.orca import Orca, Setting
from benchmarks.section import section
from benchmarks.store import Row
from caql_ros import load_scenario, simulate
from caql_ros.world.scenario import Scenario

SEARCHED = [Setting(*values) for values in itertools.product((0.05, 0.025), (2.0, 1.0, 4.0), (30.0, 10.0))]
SEEDS = (100, 101, 102)
FAILED, HOPELESS = 2.5, 1.05


def mean_seconds(scenario: Scenario, setting: Setting, best: float) -> float:
    """Infinite once the setting is dropped."""
    failed, laps = FAILED * lap_limit(scenario), []
    for seed in SEEDS:
        left = HOPELESS * best * (len(laps) + 1) - sum(laps)
        run = simulate(scenario, 1, seed=seed, driver=partial(Orca, setting=setting), time_limit=min(failed, left))
        laps.append(failed if run.failure else run.summary["seconds"])
        if laps[-1] > left:
            return math.inf
    return statistics.mean(laps)


@section("Scenario")
@click.argument("scenarios", nargs=-1)
def main(scenarios: tuple[str, ...]) -> Iterator[Row]:
    for name in scenarios or SCENARIOS:
        scenario, best = entered("orca", load_scenario(name)), (math.inf, Setting())
        for setting in SEARCHED:
            best = min(best, (mean_seconds(scenario, setting, best[0]), setting), key=lambda found: found[0])
        yield {"Scenario": scenario.name, **best[1]._asdict(), "Mean seconds": f"{best[0]:.1f}"}
