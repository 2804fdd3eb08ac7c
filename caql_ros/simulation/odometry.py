"""Wheel odometry that drifts."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.motion.unicycle import Command, Pose, advance
from caql_ros.world.rehearsal import OdometryModel
from caql_ros.world.scenario import Scenario


class DriftingOdometry:
    """One base's own idea of its `pose`, which starts out true."""

    def __init__(self, model: OdometryModel, start: Pose, rng: np.random.Generator) -> None:
        self.pose = start
        distance_sign, turn_sign, veer_sign = rng.choice([-1, 1], 3).tolist()
        self._distance_scale = 1 + distance_sign * model.distance_error
        self._turn_scale = 1 + turn_sign * model.turn_error
        self._veer = veer_sign * math.radians(model.veer)

    def add(self, velocity: Command, seconds: float) -> None:
        """Count what the base really drove."""
        speed, turn = velocity
        measured = speed * self._distance_scale, turn * self._turn_scale + speed * self._veer
        self.pose = advance(self.pose, measured, seconds)


def odometers(scenario: Scenario, seed: int) -> list[DriftingOdometry]:
    """One for each robot if the rehearsal has odometry, else none."""
    model = scenario.rehearsal.odometry
    return [
        DriftingOdometry(model, (*robot.start, robot.heading), np.random.default_rng([seed, 13, index]))
        for index, robot in enumerate(scenario.robots)
        if model
    ]
