"""One stand-in robot wired to its `Sensing` without ROS, on a clock that the test turns."""

import math
from collections import deque

import numpy as np
from run_state import armed_state

from caql_ros.motion.unicycle import STOP, TICK, accelerate, clamp, relative, wrap
from caql_ros.safety.guard import Guard
from caql_ros.sensing.sensing import Sensing
from caql_ros.sensing.wiring import wiring_of
from caql_ros.world.scenario_file import parse_scenario
from stand_in import truth
from stand_in.body import BEAMS, Body, Quirks


def ring(model="burger", **ros):
    robots = [
        {"name": "robot1", "model": model, "start": [0.5, 4.5], "goal": [4.5, 4.5], "ros": ros},
        {"name": "robot2", "model": "burger", "start": [4.5, 4.5], "goal": [0.5, 4.5]},
    ]
    return parse_scenario({"world": {"size": [5, 5], "obstacles": [[1, 1, 4, 4]]}, "robots": robots})


def hall(model="burger", size=(5, 3), start=(1, 1), obstacles=(), margin=0.05, **ros):
    """An empty floor, with the teammate out of the way in a corner."""
    robots = [
        {"name": "robot1", "model": model, "start": [*start], "goal": [start[0], start[1] + 0.5], "ros": ros},
        {"name": "robot2", "model": "burger", "start": [0.35, size[1] - 0.35], "goal": [0.35, 0.35]},
    ]
    robots = [robot | {"margin": margin} for robot in robots]
    return parse_scenario({"world": {"size": [*size], "obstacles": [*obstacles]}, "robots": robots})


def follow(line, length, pose, model):
    """The command that takes a robot `length` along the line ahead of a pose, or None once it is there."""
    ahead, left, heading = relative(pose, line)
    if length - ahead < 0.004:
        return None
    error = wrap(clamp(-math.atan2(left, 0.15), 0.3) - heading)
    turn = math.copysign(min(3 * abs(error), math.sqrt(model.max_turn_accel * abs(error))), error)
    return min(model.max_speed, max(0.03, 3 * (length - ahead))) * max(0.0, 1 - (error / 0.15) ** 2), turn


class Bench:
    """`spoil`, if set, changes each scan's ranges. `memory` is the file of odometry's anchor."""

    def __init__(self, scenario, spoil=None, memory=None, **quirks):
        self.spoil, self.memory, self.run_id, self.nearest_to_leg = spoil, memory, "first", math.inf
        self.scenario, self.quirks = scenario, Quirks(**quirks)
        self.truth = np.zeros(len(scenario.robots), truth.RECORD)
        truth.begin(self.truth, scenario)
        self.body, self.wiring = Body(scenario, self.truth, 0, self.quirks), wiring_of(scenario.robots[0])
        self.me, self.sensing = self.truth[0], Sensing(scenario, 0, self.wiring, memory)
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
        self.tick()
        return self

    def restart_guard(self):
        self.sensing.anchor.close()
        self.sensing = Sensing(self.scenario, 0, self.wiring, self.memory)

    def tick(self, command=STOP):
        self.command = command
        self.sensing.source.reckoning.command(self.now, command)
        self.body.obey(self.now, command)
        self.body.move(TICK)
        self.ticks += 1
        pose = self.body.tracked() if self.wiring.localization == "mocap" else self.body.odometry
        scans = self.wiring.scan and "scan" in self.quirks.sensors and self.ticks % 4 == 0
        ranges = (self.spoil or np.asarray)(self.body.scan()) if scans else None
        self._under_way.append((tuple(pose), ranges))
        if len(self._under_way) > round(self.quirks.delay / TICK):
            pose, ranges = self._under_way.popleft()
            if self.me["silent"] != self.wiring.localization:
                self.sensing.source.read(self.now, pose)
            if ranges is not None and self.me["silent"] != "scan":
                self.sensing.read_scan(self.now, BEAMS, np.where(ranges > 0, ranges, np.nan))
        if self.sensing.anchor:
            self.sensing.anchor.follow(self.now, self.run_id, self.armed)
        self.senses = self.sensing.sense(self.now, self.armed, self.truth["pose"][:, :2])
        self.faults += [self.senses.fault] * bool(self.senses.fault)

    def run(self, seconds, command=STOP):
        for _ in range(round(seconds / TICK)):
            self.tick(command)

    def push(self, seconds, command):
        """Keep asking the product's guard for one command, on wheels that take time to brake. Returns its status."""
        guard, robot, velocity = Guard(self.scenario, 0), self.scenario.robots[0], STOP
        guard.tick(self.now, self.senses)
        for _ in range(round(seconds / TICK)):
            guard.team.hear_state(armed_state(self.scenario, run=self.run_id))
            guard.team.hear_poses(self.truth["pose"].copy())
            guard.hear_command(command, guard.status.time)
            velocity = accelerate(velocity, guard.tick(self.now, self.senses).command, robot.model, TICK)
            self.tick(velocity)
            gap = math.dist(self.me["pose"][:2], self.me["person"]) - robot.model.radius - self.quirks.leg
            self.nearest_to_leg = min(self.nearest_to_leg, gap)
        return guard.status

    def drive(self, heading, length=0.2):
        """Turn to a heading and follow that line, unless a fault or a hold ends it."""
        model, line = self.scenario.robots[0].model, (*self.senses.pose[:2], heading)
        deadline = self.now + 15 + 10 * length
        while not (self.faults or self.senses.hold) and (wanted := follow(line, length, self.senses.pose, model)):
            assert self.now < deadline, "the move does not end"
            self.tick(accelerate(self.command, wanted, model, TICK))
        self.run(0.1)
