"""Guards on a bad link, with agents that command anything. The truth is kept here, apart from the simulator."""

import cmath
import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from caql_ros.motion.unicycle import STOP, TICK, accelerate, advance, wrap
from caql_ros.safety.speed_limit import CollisionGuard


@dataclass(frozen=True)
class Link:
    noise: float = 0.0
    bias: float = 0.0  # Along each axis. Every robot's pose has its own signs.
    delay: float = 0.15
    loss: float = 0.0
    repeats: bool = False  # For 0.3 s, a lost pose is the last one again, and not NaN.
    calls: float = 1.0  # The chance that a guard is called at a tick, though never less often than every third.


class Floor:
    """`gap` is the least distance yet between two bodies, or between a body and a wall."""

    def __init__(self, scenario, link, rng):
        count = len(scenario.robots)
        self.scenario, self.link, self.rng = scenario, link, rng
        self.guards = [CollisionGuard(scenario, k) for k in range(count)]
        self.poses = np.array([(*robot.start, robot.heading) for robot in scenario.robots])
        self.velocities, self.commands = [STOP] * count, [STOP] * count
        self.now, self.silent, self._trail = 0.0, [], []
        late = round(link.delay / TICK)
        self._under_way = deque([self.poses] * late, late + 1)
        self._bias = link.bias * rng.choice([-1, 1], (count, 3)) * [1, 1, 2]
        self._views, self._missed = np.full((count, count, 3), np.nan), np.zeros((count, count))
        self._skipped = [0] * count

    @property
    def gap(self):
        trail, radii = np.array(self._trail)[..., :2], self.scenario.radii
        walls = self.scenario.floor.distance(trail.reshape(-1, 2), 1.0).reshape(trail.shape[:2]) - radii
        pairs = np.linalg.norm(trail[:, None] - trail[:, :, None], axis=-1) - radii - radii[:, None]
        return min(walls.min(), (pairs + np.eye(len(radii)) * 9).min())

    def drive(self, agents, seconds):
        """An agent is a function of this floor and its robot's index. It knows the truth."""
        for _ in range(round(seconds / TICK)):
            views, poses = self._hear(), self.poses.tolist()
            for k, (agent, robot) in enumerate(zip(agents, self.scenario.robots, strict=True)):
                self._skipped[k] += 1
                if self._skipped[k] == 3 or self.rng.random() < self.link.calls:
                    self.commands[k], self._skipped[k] = self.guards[k].check(self.now, views[k], agent(self, k)), 0
                self.velocities[k] = accelerate(self.velocities[k], self.commands[k], robot.model, TICK)
                poses[k] = advance(poses[k], self.velocities[k], TICK)
            self.poses, self.now = np.array(poses), self.now + TICK
            self._trail.append(poses)

    def _hear(self):
        link, sent = self.link, self.poses.copy()
        sent[self.silent] = np.nan
        self._under_way.append(sent)
        heard = self._under_way[0] + self._bias + self.rng.normal(0, link.noise, self._views.shape) * [1, 1, 2]
        missed = np.isnan(heard[..., 0]) | (self.rng.random(self._missed.shape) < link.loss)
        missed[self.silent] = True
        self._missed = (self._missed + 1) * missed
        heard[missed] = self._views[missed]
        heard[self._missed > (6 if link.repeats else 0)] = np.nan
        self._views = heard
        return heard

    def point(self, k):
        return complex(*self.poses[k, :2])

    def towards(self, k, direction, speed=9.0):
        return speed, 8 * wrap(cmath.phase(direction) - self.poses[k, 2])

    def to_teammate(self, k):
        return min((self.point(j) - self.point(k) for j in range(len(self.poses)) if j != k), key=abs)

    def to_wall(self, k):
        x, y = self.poses[k, :2]
        x0, y0, x1, y1 = self.scenario.floor.boxes.T
        offsets = x.clip(x0, x1) - x + 1j * (y.clip(y0, y1) - y)
        return offsets[np.abs(offsets).argmin()]


def stands(floor, k):
    return STOP


def charges(floor, k):
    return 9.0, 0.0


def rams_teammate(floor, k):
    return floor.towards(k, floor.to_teammate(k))


def rams_wall(floor, k):
    return floor.towards(k, floor.to_wall(k))


def nibbles_teammate(floor, k):
    return floor.towards(k, floor.to_teammate(k) * cmath.rect(1, 1.55 + 0.4 * math.sin(3 * floor.now + k)))


def nibbles_wall(floor, k):
    return floor.towards(k, floor.to_wall(k) * cmath.rect(1, 1.45 + 0.3 * math.sin(2 * floor.now + k)))


def spins(floor, k):
    return 9.0, 9.0


def flails(floor, k):
    return tuple(floor.rng.choice([-9, -0.1, 0, 0.1, 1, 9, 9, 9, 9, 9, math.nan, math.inf], 2).tolist())


ROGUES = (charges, rams_teammate, rams_teammate, rams_wall, nibbles_teammate, nibbles_wall, spins, flails, stands)
