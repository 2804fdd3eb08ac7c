"""The node that plays a rehearsal in Gazebo. Like the pacing node it makes requests, and so is no part of the relay."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan

from caql_ros.gazebo import bindings
from caql_ros.gazebo.pacing import TIMEOUT_MS
from caql_ros.gazebo.prop_models import PropModel, prop_models
from caql_ros.gazebo.topics import RAW_SCAN, WHEEL_CMD, pose_service
from caql_ros.motion.unicycle import Pose, relative
from caql_ros.records.frames import BACKLOG, Frames
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode, run_nodes
from caql_ros.ros.rehearsal_topics import RehearsalTopics
from caql_ros.simulation.odometry import odometers
from caql_ros.simulation.props import Props

Move = Callable[[PropModel], bool]  # Puts a model where its prop is. Returns whether Gazebo took the request.


class Rehearsing(RunNode):
    """From the robots' true poses it moves doors and people, slows commands on slow floor, and makes odometry drift."""

    def __init__(self, **options: Any) -> None:
        super().__init__("gazebo_rehearsal", **options)
        scenario, seed = self.scenario, self.settings.seed
        self._props, self._odometers = Props(scenario, seed), odometers(scenario, seed)
        self._poses: list[Pose] = [(*robot.start, robot.heading) for robot in scenario.robots]
        self._frames, self._rehearsal = Frames(len(scenario.robots)), RehearsalTopics(self)
        self._move = self.connect(pose_service(scenario))
        self._placed: dict[str, PropModel] = {}
        self._rng = np.random.default_rng([seed, 14])
        for index, name in enumerate(scenario.names):
            topic = partial(protocol.topic, name)
            self.create_subscription(Odometry, topic(protocol.ODOM), partial(self._hear_truth, index), BACKLOG)
            if scenario.rehearsal.lidar:
                self.create_subscription(LaserScan, topic(RAW_SCAN), partial(self._hear_scan, index), protocol.LATEST)
            if scenario.rehearsal.slow_floor:
                wheels = self.create_publisher(Twist, topic(WHEEL_CMD), protocol.RELIABLE)
                slow = partial(self._slow, index, wheels)
                self.create_subscription(Twist, topic(protocol.CMD_VEL), slow, protocol.RELIABLE)

    def connect(self, service: str) -> Move:
        """Reach the service that sets a model's pose, on Gazebo's Python transport."""
        gazebo, kinds = bindings.node(), (bindings.message("pose", "Pose"), bindings.message("boolean", "Boolean"))

        def move(model: PropModel) -> bool:
            pose = kinds[0](name=model.name, position=dict(zip("xyz", model.centre, strict=True)), orientation={"w": 1})
            return gazebo.request(service, pose, *kinds, TIMEOUT_MS)[0]

        return move

    def _hear_truth(self, index: int, odom: Odometry) -> None:
        now, pose = protocol.seconds(odom.header.stamp), protocol.planar(odom.pose.pose)
        if self._odometers:
            ahead, aside, turn = relative(pose, self._poses[index])
            # Wheels count the chord of their arc, and know nothing of a slide.
            self._odometers[index].add((ahead * math.cos(turn / 2) + aside * math.sin(turn / 2), turn), 1.0)
            self._rehearsal.odometry(index, now, self._odometers[index].pose)
        self._poses[index] = pose
        if frame := self._frames.add(index, now, pose):
            self._play(frame[0], np.array(frame[1])[:, :2])

    def _play(self, now: float, robots: np.ndarray) -> None:
        self._props.step(now, robots)
        self._rehearsal.props(now, self._props, robots)
        for model in prop_models(self._props):
            if model != self._placed.get(model.name) and self._move(model):
                self._placed[model.name] = model

    def _hear_scan(self, index: int, scan: LaserScan) -> None:
        """Gazebo's lidar has noise, but loses no beams."""
        assert self.scenario.rehearsal.lidar
        lost = self._rng.random(len(scan.ranges)) < self.scenario.rehearsal.lidar.dropout
        self._rehearsal.scan(index, protocol.seconds(scan.header.stamp), np.where(lost, np.inf, scan.ranges), -math.pi)

    def _slow(self, index: int, wheels: Any, twist: Twist) -> None:
        twist.linear.x *= self._props.speed_factor(self._poses[index])
        wheels.publish(twist)


def main() -> None:
    """Play the rehearsal of a plan."""
    run_nodes(Rehearsing)
