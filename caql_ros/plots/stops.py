"""Where the robots drove, and where guards stopped them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from caql_ros import palette
from caql_ros.plots.floor import STOP_MARK, FloorPicture, key, robot_keys
from caql_ros.plots.scenario import draw_places
from caql_ros.plots.words import duration
from caql_ros.records import events as ev
from caql_ros.records import timeline
from caql_ros.records.record import Record
from caql_ros.world.scenario import Scenario

if TYPE_CHECKING:
    from caql_ros.team.evaluation import Evaluation

MOST_POINTS = 100_000  # Of the whole team's paths. More would only hide the floor. Every stop is drawn.
CONTACT_MARK = {**STOP_MARK, "marker": "*", "markersize": 14, "markeredgecolor": "black"}


def run_stops_figure(record: Record) -> Figure:
    """The paths, guard stops and contacts of a run."""
    record.require_poses()
    shown = min(record.seconds, MOST_POINTS / len(record.scenario.robots) * timeline.PATH_PERIOD)
    paths = record.poses[record.moments_at(np.r_[np.arange(0, shown, timeline.PATH_PERIOD), shown]), :, :2]
    what = "Paths" if shown == record.seconds else f"Paths of the first {duration(shown)}"
    stops, contacts = (
        timeline.places_of(record, events) for events in (record.of(ev.GuardStop), record.of(ev.Contact))
    )
    return _figure(record.scenario, what, paths, stops, contacts)


def evaluation_stops_figure(scenario: Scenario, evaluation: Evaluation) -> Figure:
    """The moves and guard stops of an evaluation that was traced."""
    paths, cuts = evaluation.paths, evaluation.cuts
    if paths is None or cuts is None:
        raise ValueError("call `evaluate` with trace=True")
    broken = np.concatenate([paths, np.full_like(paths[:1], np.nan)]).swapaxes(0, 1).reshape(-1, *paths.shape[2:])
    shown = broken[: MOST_POINTS // len(scenario.robots)]
    return _figure(scenario, f"Paths of {paths.shape[1]} episodes", shown, paths[1:][cuts], np.empty((0, 2)))


def _figure(scenario: Scenario, what: str, paths: np.ndarray, stops: np.ndarray, contacts: np.ndarray) -> Figure:
    picture = FloorPicture(scenario, f"{what}. Guard stops: {len(stops)}")
    picture.axes.plot(*stops.T, **STOP_MARK)
    picture.axes.plot(*contacts.T, **CONTACT_MARK)
    for robot, path in enumerate(paths.swapaxes(0, 1)):
        picture.axes.plot(*path.T, color=palette.colour(robot), linewidth=0.9, alpha=0.55, zorder=3)
    marks = [key("guard stop", **STOP_MARK)] + [key("contact", **CONTACT_MARK)] * bool(len(contacts))
    picture.legend([*robot_keys(scenario), *marks, *draw_places(picture)])
    return picture.figure
