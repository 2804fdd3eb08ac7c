"""Counting how often a guard stops its robot."""

from __future__ import annotations

from caql_ros.world.models import RobotModel


class StopCount:
    """A stop lasts until the robot is well under way again, so that one standstill counts once."""

    def __init__(self, model: RobotModel) -> None:
        self.total = 0
        self._under_way = model.max_speed / 2
        self._standing = False

    def tick(self, stopped: bool, speed: float) -> None:
        """Take in whether the guard holds the robot still against its command, and the robot's speed."""
        self.total += stopped and not self._standing
        self._standing = stopped or (self._standing and speed < self._under_way)
