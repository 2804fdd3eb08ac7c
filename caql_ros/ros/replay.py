"""Plays a record on `/team/markers`, for RViz. It publishes nothing that a robot listens to."""

from __future__ import annotations

import time

import numpy as np

from caql_ros.records.record import Record
from caql_ros.ros.markers import Markers
from caql_ros.ros.node import visitor

PERIOD = 0.05


def replay(record: Record, speed: float = 1.0) -> None:
    """Wait for a viewer, and then show the run at `speed` times its own."""
    record.require_steps()
    steps, stopped = record.steps, record.steps["stops"] != ""
    with visitor("replay") as node:
        markers = Markers(node, record.scenario)
        while not markers.watched:
            node.get_logger().info("Waiting for RViz, or another subscriber to /team/markers", once=True)
            time.sleep(PERIOD)
        for now in [*np.arange(0, record.times[-1], PERIOD * speed), record.times[-1]]:
            done = int(np.searchsorted(steps["time"], now, side="right"))
            goals = steps["goals"][min(done, len(stopped) - 1)]
            markers.publish(
                record.poses[np.searchsorted(record.times, now)], goals, steps["after"][:done][stopped[:done]]
            )
            time.sleep(PERIOD)
