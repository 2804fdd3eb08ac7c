"""Plays a record on `/team/markers`, for RViz. It publishes nothing that a robot listens to."""

from __future__ import annotations

import time

import numpy as np

from caql_ros.records import events as ev
from caql_ros.records import timeline
from caql_ros.records.record import Record
from caql_ros.ros.markers import Markers
from caql_ros.ros.node import visitor

PERIOD = 0.05
STOPS_SHOWN = 200
VIEWS_AT_ONCE = 2000  # Views that are prepared together. All those of a long run would fill the memory.


def replay(record: Record, speed: float = 1.0) -> None:
    """Wait for a viewer, and then show the run at `speed` times its own."""
    record.require_poses()
    with visitor("replay") as node:
        markers = Markers(node, record.scenario)
        while not markers.watched:
            node.get_logger().info("Waiting for RViz, or another subscriber to /team/markers", once=True)
            time.sleep(PERIOD)
        for first in np.arange(0, record.seconds + PERIOD * speed, VIEWS_AT_ONCE * PERIOD * speed):
            times = first + np.arange(VIEWS_AT_ONCE) * PERIOD * speed
            _play(markers, record, np.unique(times.clip(max=record.seconds)))


def _play(markers: Markers, record: Record, times: np.ndarray) -> None:
    stops = record.of(ev.GuardStop)
    stopped_at = timeline.places_of(record, stops)
    views = zip(
        record.poses[record.moments_at(times)],
        timeline.goals_at(record, times),
        np.searchsorted([stop.time for stop in stops], times, "right").tolist(),
        timeline.jobs_at(record, times),
        timeline.scenes_at(record, times),
        strict=True,
    )
    for poses, goals, stopped, jobs, (props, keep_outs) in views:
        due = time.monotonic() + PERIOD
        recent = stopped_at[:stopped][-STOPS_SHOWN:]
        markers.publish(poses, goals, recent, jobs=jobs, keep_outs=keep_outs.values(), props=props)
        time.sleep(max(due - time.monotonic(), 0))
