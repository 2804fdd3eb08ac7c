"""One stand-in robot wired to its `Sensing` without ROS, on a clock that the test turns."""

import math
from collections import deque

import numpy as np

from caql_ros.control.controller import Line, follow
from caql_ros.control.messages import STOP, TICK
from caql_ros.control.sensing import Sensing
from caql_ros.control.unicycle import accelerate
from caql_ros.control.wiring import wiring_of
from caql_ros.world.scenario_file import parse_scenario
from stand_in import truth
from stand_in.body import BEAMS, Body, Quirks


def ring(model="burger", **ros):
    robots = [
        {"name": "robot1", "model": model, "start": [0.5, 4.5], "goal": [4.5, 4.5], "ros": ros},
        {"name": "robot2", "model": "burger", "start": [4.5, 4.5], "goal": [0.5, 4.5]},
    ]
    return parse_scenario({"world": {"size": [5, 5], "obstacles": [[1, 1, 4, 4]]}, "robots": robots})


class Bench:
    def __init__(self, scenario, **quirks):
        self.scenario, self.quirks = scenario, Quirks(**quirks)
        self.truth = np.zeros(len(scenario.robots), truth.RECORD)
        truth.begin(self.truth, scenario)
        self.body, self.wiring = Body(scenario, self.truth, 0, self.quirks), wiring_of(scenario.robots[0])
        self.me, self.sensing = self.truth[0], Sensing(scenario, 0, self.wiring)
        self.ticks, self.command, self.faults, self._under_way, self.armed = 0, STOP, [], deque(), False
        self.run(1.5)

    @property
    def now(self):
        return self.ticks * TICK

    @property
    def error(self):
        return math.dist(self.senses.pose[:2], self.me["pose"][:2])

    def arm(self):
        self.armed = True
        if self.wiring.localization == "odom":
            self.sensing.source.anchor(self.sensing.source.frame)
        self.tick()
        return self

    def tick(self, command=STOP):
        self.command = command
        self.sensing.source.reckoning.command(self.now, command)
        self.body.obey(self.now, command)
        self.body.move(TICK)
        self.ticks += 1
        pose = self.body.tracked() if self.wiring.localization == "mocap" else self.body.odometry
        ranges = self.body.scan() if "scan" in self.quirks.sensors and self.ticks % 4 == 0 else None
        self._under_way.append((tuple(pose), ranges))
        if len(self._under_way) > round(self.quirks.delay / TICK):
            pose, ranges = self._under_way.popleft()
            if self.me["silent"] != self.wiring.localization:
                self.sensing.source.read(self.now, pose)
            if ranges is not None and self.me["silent"] != "scan":
                self.sensing.read_scan(self.now, BEAMS, np.where(ranges > 0, ranges, np.nan))
        self.senses = self.sensing.sense(self.now, self.armed, self.truth["pose"][:, :2])
        self.faults += [self.senses.fault] * bool(self.senses.fault)

    def run(self, seconds, command=STOP):
        for _ in range(round(seconds / TICK)):
            self.tick(command)

    def drive(self, heading, length=0.2):
        """One move under the product's controller, unless a fault or a hold ends it."""
        model, line = self.scenario.robots[0].model, Line((*self.senses.pose[:2], heading), length)
        deadline = self.now + 15 + 10 * length
        while not (self.faults or self.senses.hold) and (wanted := follow(line, self.senses.pose, model)):
            assert self.now < deadline, "the move does not end"
            self.tick(accelerate(self.command, wanted, model, TICK))
        self.run(0.1)
