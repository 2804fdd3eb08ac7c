"""A record's events, turned into how things stood at any moment."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from caql_ros.records import events as ev
from caql_ros.records.record import Record

HELD, DROPPED = "held", "dropped"  # What a robot does while a hold or a drop lasts, whatever its Pilot last said.
NOT_LOST = ("driving", "arrived", "dwelling", "idle")  # Time in any other activity is lost.
LAP_SLACK = 1.0  # s by which a lap's end may differ from the next lap's goals, or from the end of the run.
PATH_PERIOD = 0.5  # s between the poses along which a path is measured. Closer ones would add up their noise.
LEAST_SHIFT = 0.03  # m. Among estimated poses, a smaller shift is the noise of a robot that stands.

Value = TypeVar("Value")


class Spell(NamedTuple):
    """A stretch of time in which a robot, given by its index, did one thing."""

    robot: int
    activity: str
    begin: float
    end: float


class Scene(NamedTuple):
    """What there was on the floor at one moment, besides the walls and the robots."""

    props: ev.Props
    keep_outs: dict[str, ev.Box]


def lap_edges(record: Record) -> list[float]:
    """When each lap began, and when the last one ended or the run did. A lap begins only with new goals."""
    edges = [0.0, *(lap.time for lap in record.of(ev.Lap))]
    set_out = any(change.goal and change.time > edges[-1] - LAP_SLACK for change in record.of(ev.NewGoal))
    return [*edges, record.seconds] if set_out and record.seconds > edges[-1] + LAP_SLACK else edges


def spells(record: Record) -> list[Spell]:
    """Each robot's activities from the start of the run to its end, in order of their ends."""
    index = {name: k for k, name in enumerate(record.scenario.names)}
    found, current = [], dict.fromkeys(index, ("idle", 0.0))
    for time, name, activity in _activity_changes(record):
        before, since = current[name]
        if activity != before:
            found.append(Spell(index[name], before, since, time))
            current[name] = activity, time
    found += [Spell(index[name], activity, since, record.seconds) for name, (activity, since) in current.items()]
    return [spell for spell in found if spell.end > spell.begin]


def _activity_changes(record: Record) -> Iterator[tuple[float, str, str]]:
    said = dict.fromkeys(record.scenario.names, "idle")
    held: dict[str, bool] = {}
    dropped: dict[str, bool] = {}
    for event in record.events:
        match event:
            case ev.ActivityChange():
                said[event.robot] = event.activity
            case ev.Hold():
                held[event.robot] = event.held
            case ev.Drop():
                dropped[event.robot] = event.dropped
            case _:
                continue
        for name in [event.robot] if event.robot in said else said:
            is_held = held.get(name) or held.get("")
            yield event.time, name, DROPPED if dropped.get(name) else HELD if is_held else said[name]


def activities_at(record: Record, times: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The run's activities, and (T, N) the index of each robot's at these times, which are in order."""
    found = spells(record)
    codes = {activity: code for code, activity in enumerate(sorted({"idle", *(spell.activity for spell in found)}))}
    doing = np.full((len(times), len(record.scenario.robots)), codes["idle"])
    firsts = np.searchsorted(times, [spell.begin for spell in found])
    lasts = np.searchsorted(times, [spell.end for spell in found], side="right")
    for spell, first, last in zip(found, firsts.tolist(), lasts.tolist(), strict=True):
        doing[first:last, spell.robot] = codes[spell.activity]
    return list(codes), doing


def goals_at(record: Record, times: np.ndarray) -> np.ndarray:
    """(T, N, 2): the goals at these times, which are in order. NaN is no goal."""
    goals = np.full((len(times), len(record.scenario.robots), 2), np.nan)
    until = dict.fromkeys(record.scenario.names, len(times))
    for change in reversed(record.of(ev.NewGoal)):
        first = int(np.searchsorted(times, change.time))
        goals[first : until[change.robot], record.scenario.index(change.robot)] = change.goal or np.nan
        until[change.robot] = first
    return goals


def scenes_at(record: Record, times: np.ndarray) -> list[Scene]:
    """The props and keep-out areas at these times."""
    props = _latest([(event.time, event) for event in record.of(ev.Props)], ev.Props(0, [], [], []), times)
    areas: dict[str, ev.Box] = {}
    history = []
    for change in record.of(ev.KeepOut):
        areas = {name: box for name, box in {**areas, change.name: change.box}.items() if box}
        history.append((change.time, areas))
    return list(map(Scene, props, _latest(history, {}, times)))


def jobs_at(record: Record, times: np.ndarray) -> list[dict[str, str]]:
    """At each time, by robot, a label of the job that it had under way."""
    labels: dict[str, str] = {}
    under_way: dict[str, str] = {}  # The robot of each job.
    history = []
    for change in record.of(ev.JobChange):
        labels[change.job] = " > ".join(change.places) or labels.get(change.job, change.job)
        under_way.pop(change.job, None)
        if change.under_way:
            under_way[change.job] = change.robot
        history.append((change.time, {robot: labels[job] for job, robot in under_way.items()}))
    return _latest(history, {}, times)


def _latest(history: Sequence[tuple[float, Value]], first: Value, times: np.ndarray) -> list[Value]:
    changes, values = [time for time, _ in history], [first, *(value for _, value in history)]
    return [values[bisect_right(changes, time)] for time in times]


def places_of(record: Record, events: Sequence[ev.GuardStop | ev.Contact]) -> np.ndarray:
    """(E, 2): where the robot of each event was."""
    moments = record.moments_at(np.array([event.time for event in events]))
    return record.poses[moments, [record.scenario.index(event.robot) for event in events], :2].reshape(-1, 2)


def metres_driven(record: Record, times: Sequence[float]) -> np.ndarray:
    """(T, N): how far each robot had driven at these times."""
    if not len(record.times):
        return np.zeros((len(times), len(record.scenario.robots)))
    samples = np.unique(np.r_[np.arange(0, record.seconds, PATH_PERIOD), times])
    shifts = np.linalg.norm(np.diff(record.poses[record.moments_at(samples), :, :2], axis=0), axis=-1)
    true_poses = record.summary and record.summary["contacts"] is not None
    totals = np.cumsum(np.where(shifts >= (0 if true_poses else LEAST_SHIFT), shifts, 0), axis=0)
    return np.vstack([np.zeros(shifts.shape[1]), totals])[np.searchsorted(samples, times)]
