"""How a stand-in robot moves and what it senses, faults included. It needs no ROS."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from stand_in import truth

BEAMS = np.arange(360) * math.tau / 360
LIDAR_RANGE = (0.12, 3.5)
FIRMWARE_LIMITS = {"burger": (0.211, 2.64), "waffle_pi": (0.26, 1.82), "turtlebot4": (0.306, 1.9)}
LIDAR_MOUNTS = {"burger": (-0.032, 0.0), "waffle_pi": (-0.064, 0.0), "turtlebot4": (-0.04, math.pi / 2)}


@dataclass
class Quirks:
    stamped: bool = True  # As on Jazzy; Humble's bases take Twist.
    namespaced: bool = True
    sensors: tuple = ("odom", "scan", "battery")  # Also "mocap" and "amcl".
    y_up: bool = False
    noise: float = 0.0005  # Of the motion capture: metres on each axis, and radians.
    delay: float = 0.02  # Of every sensor.
    slip: float = 0.0  # The share of the wheels' motion that is lost.
    sideways: float = 0.0  # Metres to the left for each metre of the wheels.
    veer: float = 0.0  # Radians for each metre, which odometry does not see.
    leg: float = 0.8 * truth.PERSON_RADIUS  # The radius of the person, to the lidar.
    clock_offset: float = -3.5 * 3600


class Body:
    """It keeps its last command for ever, as a TurtleBot3 does."""

    def __init__(self, scenario, state, index, quirks):
        self.scenario, self.state, self.index, self.quirks = scenario, state, index, quirks
        self.me, self.model = state[index], scenario.robots[index].model.name
        self.rng = np.random.default_rng(index)
        self.odometry = np.zeros(3)
        self._touching = False
        self._tracked = None

    def obey(self, now, command):
        limits = np.array(FIRMWARE_LIMITS[self.model])
        command = np.clip(np.trunc(np.array(command) * 100) / 100, -limits, limits)
        if self.me["command"].any() and not command.any():
            self.me["zero_at"] = now
        self.me["command"] = command

    def move(self, seconds):
        me, quirks = self.me, self.quirks
        if me["carry"].any():
            me["pose"], me["carry"] = me["pose"] + me["carry"], 0
        if me["reset_odometry"]:
            self.odometry, me["reset_odometry"] = np.zeros(3), False
        ahead, turn = me["command"] * seconds * (not me["stuck"])
        self.odometry = _moved(self.odometry, ahead, turn)
        grip = 1 - quirks.slip
        me["pose"] = _moved(me["pose"], ahead * complex(grip, quirks.sideways), turn * grip + ahead * quirks.veer)
        me["driven"] += abs(ahead) * grip
        gap = truth.gap(self.scenario, self.state, self.index)
        me["contacts"] += gap < 0 and not self._touching
        me["least_gap"], self._touching = min(me["least_gap"], gap), gap < 0

    def tracked(self):
        """The motion capture's x, y and heading."""
        if self.me["lost"] != "frozen":
            self._tracked = self.me["pose"] + self.rng.normal(0, self.quirks.noise, 3)
        return self._tracked * (math.nan if self.me["lost"] == "nan" else 1)

    def scan(self):
        """The range of each of `BEAMS`, and 0 where there is no echo."""
        offset, turn = LIDAR_MOUNTS[self.model]
        x, y, heading = _moved(self.me["pose"], offset, 0.0)
        angles = heading + turn + BEAMS
        ranges = self.scenario.floor.ray((x, y), angles, LIDAR_RANGE[1] + 1)
        centres, radii = truth.discs(self.scenario, self.state, self.index, self.quirks.leg / 0.8)
        for centre, radius in zip(centres, radii, strict=True):
            seen = (complex(*centre) - complex(x, y)) * np.exp(-1j * angles)
            hit = (np.abs(seen.imag) < 0.8 * radius) & (seen.real > 0)
            ranges[hit] = np.minimum(ranges[hit], seen.real[hit] - np.sqrt((0.8 * radius) ** 2 - seen.imag[hit] ** 2))
        ranges += self.rng.normal(0, 0.008, len(ranges))
        heard = (ranges > LIDAR_RANGE[0]) & (ranges < LIDAR_RANGE[1]) & (self.rng.random(len(ranges)) > 0.03)
        return ranges * heard


def _moved(pose, step, turn):
    step = step * cmath.exp(1j * (pose[2] + turn / 2))
    return pose + np.array([step.real, step.imag, turn])
