"""Learning, and ABAP.

Small scenes with one or two Burgers, whose geometry is in `test/lessons.py`. Each figure is the mean and the worst over
the seeds, in seconds. The baseline is the same Pilot with one part off.

A *box* or a *shut door* of random size and place is in the way. The figure is how much later the robot arrives than one
that has it on its map from where it comes within the lidar's range.

A short way has a *door that is shut 80% of the time*, or *floor that halves the speed*, and the long way is better. The
figure is the mean of trips 11 to 20, and the best is a trip by the long way.

In an *encounter*, two robots meet with 2 cm of noise. The figure is what the Pilots lose against their trips alone, as
the mean of ten encounters from the same starts, the first included. They keep what they learn. At a crossing or a door
one robot must wait, whatever the coordinator. The teammate that keeps left is scripted, and never gives way. It takes
its side at once, or when the other is 1.2 m off.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import click
import lessons
import numpy as np

from benchmarks.section import each, section, seeded
from benchmarks.store import Row

PRACTICE = COUNTED = 10


def _surprise(make: Callable[[int], Any], seed: int) -> Row:
    return {"Pilot": lessons.seconds_behind_one_that_knew(*make(seed), seed)}


def _routes(rehearsal: dict[str, Any], seed: int) -> Row:
    runs = (lessons.Shuttle(lessons.ring(**rehearsal), seed, learn=learn) for learn in (True, False))
    learned, unlearned = (run.mean_of(COUNTED, after=PRACTICE) for run in runs)
    return {"Pilot": learned, "Best": lessons.north_way_seconds(seed), "--no-learn": unlearned}


def _encounters(world: dict[str, Any], trips: Any, seed: int, sight: float | None = None) -> Row:
    names = {"Pilot": "abap", "Argmax": "central"} | ({} if sight else {"Uncoordinated": "uncoordinated"})
    lost = partial(lessons.seconds_lost_in_encounters, world, trips, count=COUNTED, seed=seed, sight=sight)
    return {column: np.mean(lost(name)) for column, name in names.items()}


CASES: dict[str, Callable[[int], Row]] = {
    "box": partial(_surprise, lessons.a_box),
    "shut door": partial(_surprise, lessons.a_shut_door),
    "door often shut": partial(_routes, {"doors": [{"box": lessons.SOUTH_DOOR, "shut": 0.8}]}),
    "slow floor": partial(_routes, {"slow_floor": [{"box": lessons.SOUTH_FLOOR, "factor": 0.5}]}),
    "encounter in a corridor": partial(_encounters, lessons.CORRIDOR, lessons.SWAP),
    "encounter at a crossing": partial(_encounters, lessons.CROSSROADS, lessons.CROSSING),
    "encounter at a door": partial(_encounters, lessons.DOORWAY, lessons.THROUGH),
    "teammate keeps left, early": partial(_encounters, lessons.CORRIDOR, lessons.SWAP, sight=9.0),
    "teammate keeps left, late": partial(_encounters, lessons.CORRIDOR, lessons.SWAP, sight=1.2),
}


@section("Case")
@seeded(10)
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
def main(seeds: range, jobs: int, cases: tuple[str, ...]) -> Iterator[Row]:
    for case in cases or CASES:
        runs = list(each(CASES[case], ((seed,) for seed in seeds), jobs))
        row = {"Case": case, "Seeds": len(runs)}
        for column in ("Pilot", "Best", "--no-learn", "Argmax", "Uncoordinated"):
            values = [run[column] for run in runs if column in run]
            row[column] = f"{np.mean(values):.1f} ({max(values):.1f})" if values else ""
        yield row
