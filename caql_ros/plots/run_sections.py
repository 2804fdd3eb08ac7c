"""The sections of a report that follow from a run's poses and events."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from caql_ros.plots.animation import gif
from caql_ros.plots.day import day_figure, progress_figure, spread_figure
from caql_ros.plots.footage import run_footage
from caql_ros.plots.losses import loss_figure, loss_square
from caql_ros.plots.page import Section, png
from caql_ros.plots.stops import run_stops_figure
from caql_ros.plots.words import clock, duration, in_order, look
from caql_ros.records import events as ev
from caql_ros.records.figures import Figures
from caql_ros.records.losses import losses, lost_spells, spot_name
from caql_ros.records.record import Record
from caql_ros.records.summary import summary_line
from caql_ros.records.tables import Table, by_job, by_lap, by_robot

LEAST_DELAY = 0.5  # s. Shorter ones, as while a robot waits for its first pose, would swamp the tables and the map.
FRAMES = 150  # Of the report's animation. `caql animate` makes longer ones.


def overview(record: Record) -> Section:
    """The headline figures. Those of a killed run come from its events."""
    counted = Figures()
    for event in record.events:
        counted.add(event)
    known = counted.at(record.seconds)
    figures = {**known, "contacts": known["contacts"] or None, **(record.summary or {})}
    jobs, tiles = figures["jobs"], {}
    if any(jobs.values()):
        waits = _known(by_job(record)["waited"])
        tiles["jobs an hour"] = f"{3600 * jobs['done'] / record.seconds:.1f}" if record.seconds else "–"
        tiles["jobs done"] = f"{jobs['done']} of {sum(jobs.values())}"
        tiles["median wait for a robot"] = duration(float(np.median(waits))) if waits else "–"
    elif figures["laps"]:
        tiles |= {"laps": str(figures["laps"]), "a lap (median)": f"{figures['median_lap']:.1f} s"}
    else:
        tiles |= {"goals a minute": f"{figures['goals_per_minute']:.1f}", "goals reached": str(figures["goals"])}
    if "longest_wait" in figures:
        tiles["longest wait on the way"] = duration(figures["longest_wait"])
    tiles["of robots' time lost"] = _share(record, sum(spell.end - spell.begin for spell in lost_spells(record)))
    tiles["contacts"] = "not measured" if figures["contacts"] is None else str(figures["contacts"])
    text = summary_line(record.summary) if record.summary else f"The record breaks off at {clock(record.seconds)}"
    return Section("How did it go?", f"{text}.", figures=tiles)


def waiting(record: Record) -> Section:
    """How long jobs waited and took, and how long robots were delayed."""
    jobs = by_job(record)
    done = [took for took, state in zip(jobs["took"], jobs["state"], strict=True) if state == "done"]
    of_jobs = {"a job waits for a robot": _known(jobs["waited"]), "a robot does the job": _known(done)}
    delays = {"a robot is delayed": [s.end - s.begin for s in lost_spells(record) if s.end - s.begin >= LEAST_DELAY]}
    spans = {label: seconds for label, seconds in (of_jobs | delays).items() if seconds}
    table: Table = {"how long": list(spans), "times": [len(seconds) for seconds in spans.values()]}
    for heading, share in (("median", 0.5), ("9 in 10 within", 0.9), ("longest", 1)):
        table[heading] = [duration(float(np.quantile(seconds, share))) for seconds in spans.values()]
    pictures = {"progress.png": png(progress_figure(record))}
    if any(of_jobs.values()):
        pictures["waits.png"] = png(spread_figure("Jobs", of_jobs, "jobs"))
    elif spans:
        pictures["waits.png"] = png(spread_figure("Delays", delays, "times"))
    return Section("How long did work wait?", "" if spans else "Nothing waited.", table, pictures)


def lost_time(record: Record) -> Section:
    """Lost time by cause and by place."""
    question, found = "Where was time lost?", losses(record, loss_square(record.scenario))
    if not found:
        return Section(question, "Nowhere: no robot was delayed.")
    totals: Counter[str] = Counter()
    for loss in found:
        totals[loss.activity] += loss.seconds  # type: ignore[assignment]
    worst = {loss.activity: spot_name(record.scenario, loss.spot) for loss in reversed(found)}
    causes = totals.most_common()
    table: Table = {
        "cause": [look(activity).label for activity, _ in causes],
        "time, over all robots": [duration(seconds) for _, seconds in causes],
        "share of robots' time": [_share(record, seconds) for _, seconds in causes],
        "worst at": [worst[activity] or None for activity, _ in causes],
    }
    text = "Time is lost while a robot has somewhere to go and is held up. A detour counts as driving."
    drawn = [loss for loss in found if loss.seconds >= LEAST_DELAY]
    return Section(question, text, table, {"lost.png": png(loss_figure(record.scenario, drawn))} if drawn else {})


def days(record: Record) -> Section:
    """Each robot's day."""
    robots = by_robot(record)
    table: Table = {"robot": robots["robot"], "metres": [round(metres) for metres in robots["metres"]]}
    table |= {key.replace("_", " "): robots[key] for key in ("jobs_done", "goals", "guard_stops") if any(robots[key])}
    for activity in in_order({key.removesuffix("_seconds") for key in robots if key.endswith("_seconds")}):
        table[look(activity).label] = [f"{spent / record.seconds:.0%}" for spent in robots[f"{activity}_seconds"]]
    return Section("What did each robot do?", table=table, pictures={"day.png": png(day_figure(record))})


def driving(record: Record) -> Section:
    """The animation, and the paths with their guard stops."""
    footage = run_footage(record, frames=FRAMES)
    text = f"The animation ends at {footage.captions[-1]}."
    pictures = {"run.gif": gif(footage), "stops.png": png(run_stops_figure(record))}
    return Section("Where did they drive?", text, pictures=pictures)


def logs(record: Record) -> list[Section]:
    """Tables of the incidents, the jobs and the laps, where the run had any."""
    incidents = [(event, text) for event in record.events if (text := _incident(event))]
    jobs = by_job(record)
    jobs["sent"] = [clock(time) for time in jobs["sent"]]
    for key in ("waited", "took"):
        jobs[key] = [None if seconds is None else duration(seconds) for seconds in jobs[key]]
    tables: Mapping[str, Table] = {
        "What went wrong, or was changed?": {
            "time": [clock(event.time) for event, _ in incidents],
            "robot": [getattr(event, "robot", "") or None for event, _ in incidents],
            "what": [text for _, text in incidents],
        },
        "Which jobs were there?": {key: cells for key, cells in jobs.items() if key != "ended" and any(cells)},
        "How long did each lap take?": by_lap(record) if record.of(ev.Lap) else {},
    }
    return [Section(question, table=table) for question, table in tables.items() if any(table.values())]


def _incident(event: ev.Event) -> str:
    parts: Sequence[str] = ()
    match event:
        case ev.Contact():
            parts = (f"touched {event.other}",)
        case ev.Hold():
            parts = ("held" if event.held else "no longer held", event.reason)
        case ev.Drop():
            parts = ("dropped out" if event.dropped else "rejoined", event.reason)
        case ev.Battery():
            charge = "" if event.charge is None else f"{event.charge:.0%}"
            parts = ("battery low" if event.low else "battery no longer low", charge)
        case ev.KeepOut():
            parts = (f"keep-out area {'added' if event.box else 'lifted'}", event.name)
        case ev.JobChange(state="failed" | "refused"):
            parts = (f"job {event.job} {event.state}", event.text or event.reason)
        case ev.ActivityChange(activity="no_way"):
            parts = (look(event.activity).label, event.text)
    return ": ".join(filter(None, parts))


def _share(record: Record, seconds: float) -> str:
    return f"{seconds / (record.seconds * len(record.scenario.robots) or 1):.1%}"


def _known(cells: Sequence[Any]) -> list[float]:
    return [cell for cell in cells if cell is not None]
