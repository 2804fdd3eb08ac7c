"""A run over time: the work that got done, how long it waited, and what each robot did when."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from caql_ros import palette
from caql_ros.plots.floor import key, plain
from caql_ros.plots.words import in_order, look, time_unit
from caql_ros.records import events as ev
from caql_ros.records import timeline
from caql_ros.records.record import Record

COLUMNS = 900  # Moments at which each robot's activity is drawn: one a pixel.
MOST_NAMES = 34  # Of robots, down the side. A larger team has every second or third named.
MOST_JOB_MARKS = 1000  # More would hide the activities.
_ABOVE: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncol": 5, "frameon": False, "fontsize": 9}


def progress_figure(record: Record) -> Figure:
    """Jobs sent and done over time, or else goals reached."""
    curves: dict[str, list[float]] = {"goals reached": [arrival.time for arrival in record.of(ev.Arrival)]}
    if changes := record.of(ev.JobChange):
        sent = {change.job: change.time for change in reversed(changes)}
        curves = {"sent": sorted(sent.values())}
        for end in ("done", "failed", "refused", "cancelled"):
            if times := [change.time for change in changes if change.state == end]:
                curves[end] = times
    figure, axes = _chart("Work over time")
    unit, size = time_unit(record.seconds)
    colours = {"sent": "0.6", "failed": palette.ALARM, "refused": palette.SLOW, "cancelled": palette.INK}
    for label, times in curves.items():
        x, y = np.r_[0, times, record.seconds] / size, np.r_[np.arange(len(times) + 1), len(times)]
        axes.step(x, y, where="post", label=label, color=colours.get(label, palette.LANE))
    axes.set(xlabel=f"time ({unit})", ylabel="jobs so far" if changes else "so far")
    axes.legend(**_ABOVE, columnspacing=1, handlelength=1.4)
    return figure


def spread_figure(title: str, seconds: Mapping[str, Sequence[float]], things: str) -> Figure:
    """Histograms of some spans of time, by label."""
    figure, axes = _chart(title)
    longest = max(max(spans, default=0) for spans in seconds.values())
    unit, size = time_unit(longest)
    edges = MaxNLocator(20).tick_values(0, max(longest / size, 1))
    spans = [np.divide(part, size) for part in seconds.values()]
    axes.hist(spans, list(edges), label=list(seconds), color=[palette.SLOW, palette.LANE][: len(spans)], rwidth=0.85)
    axes.set(xlabel=f"length ({unit})", ylabel=things)
    axes.legend(**_ABOVE)
    return figure


def day_figure(record: Record) -> Figure:
    """A row for each robot, coloured by what it did at each moment."""
    names, (unit, size) = record.scenario.names, time_unit(record.seconds)
    activities, doing = timeline.activities_at(record, (np.arange(COLUMNS) + 0.5) * record.seconds / COLUMNS)
    figure = Figure(figsize=(11, 1.5 + min(0.32 * len(names), 7)), constrained_layout=True)
    axes = figure.subplots()
    image = np.array([to_rgb(look(activity).colour) for activity in activities])[doing.T]
    extent = (0, max(record.seconds, 1e-3) / size, len(names) - 0.5, -0.5)
    axes.imshow(image, aspect="auto", interpolation="nearest", extent=extent)
    axes.hlines(np.arange(len(names) - 1) + 0.5, *extent[:2], color="white", linewidth=min(60 / len(names), 4))
    every = math.ceil(len(names) / MOST_NAMES)
    axes.set_yticks(range(0, len(names), every), [plain(name) for name in names[::every]])
    axes.set_xlabel(f"time ({unit})")
    shown = in_order({activities[code] for code in np.unique(doing)})
    keys = [Patch(color=look(activity).colour, label=plain(look(activity).label)) for activity in shown]
    done = [(c.time / size, names.index(c.robot)) for c in record.of(ev.JobChange) if c.state == "done" and c.robot]
    marks = []
    if 0 < len(done) <= MOST_JOB_MARKS:
        axes.plot(*np.transpose(done), ".", color=palette.INK, markersize=4)
        marks = [key("job done", ".", color=palette.INK)]
    axes.legend(handles=[*keys, *marks], **_ABOVE)
    return figure


def _chart(title: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5.5, 3.2))
    axes = figure.add_axes((0.13, 0.16, 0.84, 0.66))
    axes.set_title(title, loc="left", fontsize=11, pad=24)
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes
