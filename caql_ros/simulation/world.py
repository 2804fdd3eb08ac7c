"""The physical world: bases, props and sensors. It knows nothing of who drives."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from caql_ros.errors import InputError
from caql_ros.motion.unicycle import STOP, TICK, Command, Pose, accelerate, advance
from caql_ros.simulation.lidar import Lidar
from caql_ros.simulation.odometry import odometers
from caql_ros.simulation.props import Props
from caql_ros.world.scenario import Scenario


class World:
    """Differential drives that keep to their model's limits. Nothing stops a robot that touches something.

    Attributes
    ----------
    poses : (N, 3) the truth. Each step makes a new array.
    velocities : each base's true speed and turn rate.
    lidar : None unless the rehearsal has one.
    odometry : one for each robot if the rehearsal has it, else empty.
    """

    def __init__(self, scenario: Scenario, seed: int = 0) -> None:
        if scenario.is_points:
            raise InputError(f"{scenario.name}: the paper's points have no body to drive. Use `caql eval` for them.")
        rehearsal = scenario.rehearsal
        self.scenario, self.now = scenario, 0.0
        starts: list[Pose] = [(*robot.start, robot.heading) for robot in scenario.robots]
        self.poses = np.array(starts)
        self.velocities = [STOP] * len(starts)
        self.props = Props(scenario, seed)
        self.lidar = Lidar(scenario.floor, rehearsal.lidar) if rehearsal.lidar else None
        self.odometry = odometers(scenario, seed)
        self._wheels = [STOP] * len(starts)  # The velocities that the bases would have on good floor.
        self._lidar_rng = np.random.default_rng([seed, 14])

    def step(self, commands: Sequence[Command], seconds: float) -> None:
        """Let each base follow its command for a short time."""
        poses = self.poses.tolist()
        for index, robot in enumerate(self.scenario.robots):
            speed, turn = self._wheels[index] = accelerate(self._wheels[index], commands[index], robot.model, seconds)
            self.velocities[index] = speed * self.props.speed_factor(poses[index]), turn
            poses[index] = advance(poses[index], self.velocities[index], seconds)
        for odometry, velocity in zip(self.odometry, self.velocities, strict=False):
            odometry.add(velocity, seconds)
        self.poses = np.array(poses)
        self.now = round(self.now + seconds, 9)  # So that rounding errors do not add up over a day.
        self.props.step(self.now, self.poses[:, :2])

    def scan(self, index: int) -> np.ndarray:
        """A new scan from robot `index`, which sees walls, props and teammates."""
        assert self.lidar, "this rehearsal has no lidar"
        robots = np.column_stack([self.poses[:, :2], self.scenario.radii])
        discs = np.concatenate([robots[:index], robots[index + 1 :], self.props.discs])
        return self.lidar.scan(self.poses[index], self.props.boxes, discs, self._lidar_rng)

    def due_scans(self) -> list[np.ndarray | None]:
        """Each robot's scan at this tick, if it has one.

        Every lidar has a scan at the start. After that they are out of step with each other, as real ones are.
        """
        if not self.lidar:
            return [None] * len(self.poses)
        tick, period = round(self.now / TICK), round(1 / (self.lidar.model.rate * TICK))
        return [None if tick and (tick + index) % period else self.scan(index) for index in range(len(self.poses))]
