"""The floor, the robots and their goals as RViz markers."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence

from geometry_msgs.msg import Point as RosPoint
from geometry_msgs.msg import Vector3
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from caql_ros import palette
from caql_ros.control.messages import Point, Pose
from caql_ros.ros import protocol
from caql_ros.world.scenario import Scenario

PERIOD = 0.2  # Seconds between two views.
WALLS_EVERY = 10  # The walls may be thousands of boxes, and never change.
_TRIANGLES = [[0, 1], [2, 1], [2, 3], [0, 1], [2, 3], [0, 3]]  # A box's two, as indices of its edges.


class Markers:
    """Publishes `/team/markers`, and costs nothing while nobody looks."""

    def __init__(self, node: Node, scenario: Scenario) -> None:
        self._scenario = scenario
        self._publisher = node.create_publisher(MarkerArray, protocol.MARKERS, 10)
        self._views = itertools.count()
        self._walls = _marker("walls", 0, Marker.TRIANGLE_LIST, (0, 0, 0), (1, 1, 1), palette.WALL)
        self._walls.points = _points(scenario.floor.to_map(scenario.floor.boxes[:, _TRIANGLES]).reshape(-1, 2))

    @property
    def watched(self) -> bool:
        """Whether anything subscribes."""
        return self._publisher.get_subscription_count() > 0

    def publish(self, poses: Sequence[Pose], goals: Sequence[Point], stops: Iterable[Pose]) -> None:
        """Show the team, and where guards have stopped robots. A robot with a NaN pose is not shown."""
        if not self.watched:
            self._views = itertools.count()
            return
        markers = [] if next(self._views) % WALLS_EVERY else [self._walls]
        for index, (pose, goal) in enumerate(zip(poses, goals, strict=True)):
            markers += self._robot(index, pose, goal)
        stopped = _marker("guard_stops", 0, Marker.SPHERE_LIST, (0, 0, 0), (0.08, 0.08, 0.08), palette.ALARM)
        stopped.points = _points(stops)
        stopped.action = Marker.ADD if stopped.points else Marker.DELETE
        self._publisher.publish(MarkerArray(markers=[*markers, stopped]))

    def _robot(self, index: int, pose: Pose, goal: Point) -> list[Marker]:
        robot, colour = self._scenario.robots[index], palette.colour(index)
        radius, height, side = robot.model.radius, robot.model.height, 2 * self._scenario.goal_tolerance
        known = all(map(math.isfinite, pose))
        pose = pose if known else (0, 0, 0)
        body = _marker("robots", index, Marker.CYLINDER, pose, (2 * radius, 2 * radius, height), colour, height / 2)
        nose = _marker("headings", index, Marker.ARROW, pose, (radius, 0.03, 0.03), (1, 1, 1), height + 0.01)
        label = _marker("names", index, Marker.TEXT_VIEW_FACING, pose, (0, 0, 0.12), (0, 0, 0), height + 0.15)
        label.text = robot.name
        for marker in (body, nose, label):
            marker.action = Marker.ADD if known else Marker.DELETE
        target = _marker("goals", index, Marker.CUBE, (*goal, 0), (side, side, 0.005), colour)
        target.color.a = 0.4
        return [body, nose, label, target]


def _marker(
    group: str, index: int, kind: int, pose: Pose, size: Sequence[float], colour: palette.Colour, z: float = 0.0
) -> Marker:
    marker = Marker(ns=group, id=index, type=kind)
    marker.header.frame_id = protocol.FRAME
    protocol.place(marker.pose, pose)
    marker.pose.position.z = z
    marker.scale = Vector3(x=float(size[0]), y=float(size[1]), z=float(size[2]))
    marker.color = ColorRGBA(r=float(colour[0]), g=float(colour[1]), b=float(colour[2]), a=1.0)
    return marker


def _points(places: Iterable[Point]) -> list[RosPoint]:
    return [RosPoint(x=float(place[0]), y=float(place[1])) for place in places]
