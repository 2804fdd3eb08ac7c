"""The floor, the robots, their goals and jobs, and what they have learned, as RViz markers."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from geometry_msgs.msg import Point as RosPoint
from geometry_msgs.msg import Vector3
from numpy.typing import ArrayLike
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from caql_ros import palette
from caql_ros.records.events import Box, Props
from caql_ros.ros import protocol
from caql_ros.world.scenario import Scenario

PERIOD = 0.2  # Seconds between two views.
FIXED_EVERY = 10  # Views between two that hold what never changes. The walls may be thousands of boxes.
_TRIANGLES = [[0, 1], [2, 1], [2, 3], [0, 1], [2, 3], [0, 3]]  # A box's two, as indices of its edges.
_ORIGIN = (0.0, 0.0, 0.0)
_NO_PROPS = Props(0, [], [], [])

Numbers = Sequence[float]


class Markers:
    """Publishes `/team/markers`, and costs nothing while nobody looks."""

    def __init__(self, node: Node, scenario: Scenario) -> None:
        self._scenario = scenario
        self._publisher = node.create_publisher(MarkerArray, protocol.MARKERS, 10)
        self._views = itertools.count()
        self._fixed = _fixed_markers(scenario)

    @property
    def watched(self) -> bool:
        """Whether anything subscribes."""
        return self._publisher.get_subscription_count() > 0

    def publish(
        self,
        poses: Iterable[Numbers],
        goals: Iterable[Numbers],
        stops: Iterable[Numbers],
        *,
        jobs: Mapping[str, str] | None = None,
        keep_outs: Iterable[Box] = (),
        blocked: Iterable[Numbers] = (),
        props: Props = _NO_PROPS,
    ) -> None:
        """Show the team, and the points at which guards have stopped robots. A NaN pose or goal is not shown.

        `jobs` are labels by robot name, and `blocked` the points at which robots have learned of an obstacle.
        """
        if not self.watched:
            self._views = itertools.count()
            return
        markers = [] if next(self._views) % FIXED_EVERY else list(self._fixed)
        for index, (pose, goal) in enumerate(zip(poses, goals, strict=True)):
            markers += self._robot(index, pose, goal, (jobs or {}).get(self._scenario.names[index], ""))
        markers += [
            _dots("guard_stops", Marker.SPHERE_LIST, stops, 0.08, palette.ALARM),
            _dots("learned_obstacles", Marker.CUBE_LIST, blocked, 0.12, palette.BLOCKED),
            _dots("people", Marker.SPHERE_LIST, props.people, 0.36, palette.PERSON),
            _areas("keep_out", _triangles(list(keep_outs)), palette.ALARM, 0.3),
            _areas("props", _triangles(props.boxes), palette.PROP),
        ]
        self._publisher.publish(MarkerArray(markers=markers))

    def _robot(self, index: int, pose: Numbers, goal: Numbers, job: str) -> list[Marker]:
        robot, colour = self._scenario.robots[index], palette.colour(index)
        radius, height, side = robot.model.radius, robot.model.height, 2 * self._scenario.goal_tolerance
        return [
            _marker("robots", index, Marker.CYLINDER, pose, (2 * radius, 2 * radius, height), colour, height / 2),
            _marker("headings", index, Marker.ARROW, pose, (radius, 0.03, 0.03), (1, 1, 1), height + 0.01),
            _text("names", index, robot.name, pose, height + 0.15),
            _text("jobs", index, job, (pose[0], pose[1] - radius - 0.1, 0), height + 0.3),
            _marker("goals", index, Marker.CUBE, (*goal, 0), (side, side, 0.005), colour, opacity=0.4),
        ]


def _fixed_markers(scenario: Scenario) -> list[Marker]:
    floor = scenario.floor
    markers = [
        _areas("walls", floor.to_map(_triangles(floor.boxes)), palette.WALL),
        _areas("slow_zones", _triangles([box for box, _ in scenario.slow_zones]), palette.SLOW, 0.3),
        _areas("lanes", _triangles([box for box, _ in scenario.one_way]), palette.LANE, 0.2),
        _dots("places", Marker.SPHERE_LIST, [place.point for place in scenario.places.values()], 0.08, palette.INK),
    ]
    for index, (name, place) in enumerate(scenario.places.items()):
        markers.append(_text("place_names", index, name, (place.x, place.y + 0.2, 0), 0.1))
    for index, ((x0, y0, x1, y1), heading) in enumerate(scenario.one_way):
        middle = ((x0 + x1) / 2, (y0 + y1) / 2, heading)
        markers.append(_marker("lane_directions", index, Marker.ARROW, middle, (0.4, 0.05, 0.05), palette.LANE))
    return markers


def _marker(
    group: str,
    index: int,
    kind: int,
    pose: Numbers,
    size: Numbers,
    colour: palette.Colour,
    z: float = 0.0,
    opacity: float = 1.0,
) -> Marker:
    """At an unknown pose, it removes the marker that was there."""
    marker = Marker(ns=group, id=index, type=kind)
    marker.header.frame_id = protocol.FRAME
    known = all(map(math.isfinite, pose))
    marker.action = Marker.ADD if known else Marker.DELETE
    protocol.place(marker.pose, pose if known else _ORIGIN)
    marker.pose.position.z = z
    marker.scale = Vector3(x=float(size[0]), y=float(size[1]), z=float(size[2]))
    marker.color = ColorRGBA(r=float(colour[0]), g=float(colour[1]), b=float(colour[2]), a=opacity)
    return marker


def _text(group: str, index: int, text: str, pose: Numbers, z: float) -> Marker:
    marker = _marker(group, index, Marker.TEXT_VIEW_FACING, pose, (0, 0, 0.12), palette.INK, z)
    marker.text = text
    marker.action = marker.action if text else Marker.DELETE
    return marker


def _dots(group: str, kind: int, places: Iterable[Numbers], size: float, colour: palette.Colour) -> Marker:
    return _with_points(_marker(group, 0, kind, _ORIGIN, (size,) * 3, colour), places)


def _areas(group: str, corners: np.ndarray, colour: palette.Colour, opacity: float = 1.0) -> Marker:
    return _with_points(_marker(group, 0, Marker.TRIANGLE_LIST, _ORIGIN, (1, 1, 1), colour, opacity=opacity), corners)


def _triangles(boxes: ArrayLike) -> np.ndarray:
    return np.reshape(boxes, (-1, 4))[:, _TRIANGLES].reshape(-1, 2)


def _with_points(marker: Marker, places: Iterable[Numbers]) -> Marker:
    """RViz reports a list with no points, or with one that is not a number, as an error."""
    marker.points = [RosPoint(x=float(x), y=float(y)) for x, y, *_ in places if math.isfinite(x + y)]
    marker.action = Marker.ADD if marker.points else Marker.DELETE
    return marker
