"""A robot model's body as primitives that stay inside its swept radius."""

from __future__ import annotations

import math
from dataclasses import dataclass

from caql_ros.world.models import RobotModel

WHEEL_SHARE = 0.05  # Of the robot's mass, in each wheel.


@dataclass(frozen=True)
class Chassis:
    """Metres and kilograms, with the origin on the floor below the middle of the axle."""

    model: RobotModel

    @property
    def tyre(self) -> float:
        """A wheel's width."""
        return self.model.wheel_radius * 0.55

    @property
    def underside(self) -> float:
        """The body's height above the floor."""
        return self.model.wheel_radius * 0.4

    @property
    def box_width(self) -> float | None:
        """The width of a box between the wheels, or None where the robot is round."""
        model = self.model
        reach = abs(model.body_x) + model.length / 2
        width = min(model.wheel_separation - self.tyre, 2 * math.sqrt(max(model.radius**2 - reach**2, 0.0)))
        return width if width > model.width / 2 else None

    @property
    def round_radius(self) -> float:
        """The body's radius where the robot is round."""
        return min(self.model.width / 2, self.model.radius - abs(self.model.body_x))

    @property
    def balance(self) -> float:
        """The x of the centre of mass: between the axle and the casters, so that the robot stands on all of them."""
        return sum(x for x, _ in self.model.casters) / len(self.model.casters) / 3

    @property
    def wheel_mass(self) -> float:
        """The mass of one wheel."""
        return self.model.mass * WHEEL_SHARE

    @property
    def body_mass(self) -> float:
        """The mass of all but the wheels."""
        return self.model.mass - 2 * self.wheel_mass
