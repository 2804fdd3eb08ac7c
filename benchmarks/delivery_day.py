"""A day of deliveries.

The floor, jobs and figures of the deliveries through ROS, but with no ROS: separate Pilots drive as in `caql simulate`,
with 1 cm of noise and 0.1 s of delay. Each hour one battery is low for five minutes, and the dispatcher is thrown away
and made anew from its journal. The Pilots, the dispatcher, the recorder and the simulator share one process.
"""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
import numpy as np
import psutil

from benchmarks.delivery_floor import (
    DWELL,
    OPEN_JOBS,
    ROBOTS,
    delivery,
    figures,
    floor_options,
    own_megabytes,
    table,
    write_scenario,
)
from benchmarks.section import section
from benchmarks.store import Row
from caql_ros import load_scenario
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.journal import Journal
from caql_ros.motion.unicycle import TICK
from caql_ros.records.recorder import Recorder
from caql_ros.simulation.loop import Simulation
from caql_ros.simulation.pilots import Pilots

HOUR = round(3600 / TICK)  # Ticks


@section("Map")
@floor_options
@click.option("--hours", default=8.0, help="For how long jobs are sent.")
def main(
    map_file: str, cell: float | None, tolerance: float, seed: int, record: Path | None, hours: float
) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, rng = Path(scratch), np.random.default_rng(seed)
        scenario = load_scenario(write_scenario(map_file, cell, tolerance, folder, seed))
        record = record or folder / "record"
        pilots = Pilots(seed, learn=True, coordinator="abap", policy=None, explore=0, checkpoints=None, endless=True)
        simulation = Simulation(scenario, pilots.make, seed)
        dispatcher = Dispatcher(scenario, None, Journal(folder / "jobs.db"))
        megabytes, tick = [], 0
        with Recorder(scenario, True, record) as simulation.recorder, suppress(KeyboardInterrupt):
            while tick < hours * HOUR or dispatcher.ledger.open:
                if tick % HOUR == HOUR // 2:
                    dispatcher.journal.close()
                    dispatcher = Dispatcher(scenario, None, Journal(folder / "jobs.db"))
                if tick % (HOUR // 12) == 0:
                    dispatcher.battery(tick // HOUR % ROBOTS, low=tick % HOUR == HOUR // 4)
                    megabytes.append(own_megabytes(psutil.Process()))
                    click.echo(
                        f"{tick / HOUR:.2f} h: {megabytes[-1]:.0f} MB, {dict(dispatcher.ledger.endings)}", err=True
                    )
                if tick < hours * HOUR and len(dispatcher.ledger.open) < OPEN_JOBS:
                    dispatcher.submit([(place, DWELL) for place in delivery(scenario, rng)])
                for event in dispatcher.tick(simulation.now, simulation.reported, pilots.report(simulation)):
                    simulation.recorder.add(event)
                pilots.face(dispatcher.headings)
                simulation.tick(dispatcher.goals)
                tick += 1
        memory = (
            "Memory of the one process, less its libraries: first, most",
            f"{megabytes[0]:.0f} MB, {max(megabytes):.0f} MB",
        )
        yield from table(map_file, [*figures(record), memory])
