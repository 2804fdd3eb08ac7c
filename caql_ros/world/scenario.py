"""A resolved scenario: every default filled in, and the map turned into boxes."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.errors import InputError
from caql_ros.files import not_one_of
from caql_ros.world.floor import TOUCH, Floor
from caql_ros.world.models import RobotModel, make_model

if TYPE_CHECKING:
    from caql_ros.world.free_space import FreeSpace

Point = tuple[float, float]


@dataclass(frozen=True)
class Robot:
    """One member of the team. `step` is the range of a move's length, and `heading` is in radians."""

    name: str
    model: RobotModel
    start: Point
    goal: Point
    heading: float
    step: Point
    margin: float
    stations: tuple[Point, ...] = ()
    dwell: float = 0.0
    ros: dict[str, Any] = field(default_factory=dict)

    @property
    def clearance(self) -> float:
        """The distance that the centre keeps from a wall. Two robots keep the sum of theirs."""
        return self.model.radius + self.margin


@dataclass(frozen=True)
class Rewards:
    """The paper's reward. Discs use `crash` alone, in units of one step."""

    goal: float = 20.0
    crash: float = -10.0
    crash_distance: float = 0.1
    discount: float = 0.95


@dataclass(frozen=True, eq=False)
class Scenario:
    """A floor, a team and its settings. Coordinates are metres in the map frame."""

    name: str
    floor: Floor
    robots: tuple[Robot, ...]
    goal_tolerance: float
    free_area: float
    rewards: Rewards = field(default_factory=Rewards)
    learning: dict[str, Any] = field(default_factory=dict)
    abap: dict[str, Any] = field(default_factory=dict)
    ros: dict[str, Any] = field(default_factory=dict)
    map_file: Path | None = None
    keep_out: list[list[float]] = field(default_factory=list)  # `world.obstacles`, which a lidar may not see.
    _spaces: dict[tuple[Floor, float], FreeSpace] = field(default_factory=dict, repr=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The robots' names, in order."""
        return tuple(robot.name for robot in self.robots)

    @cached_property
    def starts(self) -> np.ndarray:
        """(N, 2)."""
        return np.array([robot.start for robot in self.robots], float)

    @cached_property
    def goals(self) -> np.ndarray:
        """(N, 2)."""
        return np.array([robot.goal for robot in self.robots], float)

    @cached_property
    def clearances(self) -> np.ndarray:
        """(N,)."""
        return np.array([robot.clearance for robot in self.robots])

    @cached_property
    def radii(self) -> np.ndarray:
        """(N,) swept radii."""
        return np.array([robot.model.radius for robot in self.robots])

    @property
    def is_points(self) -> bool:
        """Whether the robots are the paper's points, and not discs."""
        return self.robots[0].model.radius == 0

    @property
    def n_moves(self) -> int:
        """Points cannot wait."""
        return 4 if self.is_points else 5

    @cached_property
    def digest(self) -> str:
        """A hash of all that the robots of one run must agree on. The file's name and place are not part of it."""
        content = {key: value for key, value in self.to_dict().items() if key not in ("name", "map_file", "keep_out")}
        rounded = json.loads(json.dumps(content), parse_float=lambda x: round(float(x), 6) + 0.0, parse_int=float)
        return hashlib.sha256(json.dumps(rounded, sort_keys=True).encode()).hexdigest()[:16]

    def index(self, name: str) -> int:
        """A robot's place in the team."""
        if name not in self.names:
            raise InputError(f"{self.name}: there is no robot {not_one_of(name, self.names)}")
        return self.names.index(name)

    def difference(self, other: Scenario) -> str:
        """Why experience of this scenario does not hold in `other`; empty if it does."""
        mine, theirs = (np.r_[s.floor.yaw, s.floor.boxes.ravel()] for s in (self, other))
        if mine.shape != theirs.shape or not np.allclose(mine, theirs):
            return "another floor"
        if [(r.model, r.step, r.margin) for r in self.robots] != [(r.model, r.step, r.margin) for r in other.robots]:
            return "other robots (in number, model, step or margin)"
        return ""

    def with_goals(self, goals: np.ndarray) -> Scenario:
        """The same scenario with other goals (N, 2)."""
        robots = tuple(replace(robot, goal=(x, y)) for robot, (x, y) in zip(self.robots, goals.tolist(), strict=True))
        return replace(self, robots=robots)

    def at_goal(self, positions: np.ndarray, goals: np.ndarray | None = None) -> np.ndarray:
        """(..., N): whether each robot is within the tolerance of its goal on both axes."""
        offset = np.abs(positions - (self.goals if goals is None else goals))
        return np.maximum(offset[..., 0], offset[..., 1]) <= self.goal_tolerance + TOUCH

    def free_space(self, robot: int) -> FreeSpace:
        """Where this robot's centre may be. Robots of one size share it."""
        from caql_ros.world.free_space import FreeSpace  # SciPy, which a guard does without

        key = (self.floor, self.robots[robot].clearance)
        if key not in self._spaces:
            self._spaces[key] = FreeSpace(*key)
        return self._spaces[key]

    def check_spot(self, robot: int, point: ArrayLike, what: str = "goal") -> None:
        """Raise an `InputError` unless the robot can stand at `point`, and get there from its start."""
        who, spot = self.robots[robot], np.asarray(point, float)
        subject = f"{who.name}'s {what} ({spot[0]:g}, {spot[1]:g})"
        local, bounds = self.floor.to_floor(np.array([spot, who.start])), self.floor.bounds
        if not ((local[0] >= bounds[:2]) & (local[0] <= bounds[2:])).all():
            raise InputError(f"{subject} is outside the floor. Move it onto free floor.")
        space, room = self.free_space(robot), float(self.floor.distance(spot, max(1.0, who.clearance)))
        if room == 0 and not space.free[space.pixel(local[0])]:
            raise InputError(f"{subject} is inside a wall or obstacle. Move it onto free floor.")
        if room < who.clearance - TOUCH:
            raise InputError(f"{subject} is {room:.3f} m from a wall. Move it at least {who.clearance:.3f} m away.")
        astray = np.linalg.norm(space.middle(space.free_pixel(local[0])) - local[0]) > 0.1
        if astray or not space.free.any() or len(set(space.region_of(local))) > 1:
            raise InputError(
                f"{subject} is unreachable from its start: no way there is {2 * who.clearance:.3f} m wide. "
                "Move it, or open a way."
            )

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, the walls included."""
        floor = self.floor
        return {
            "name": self.name,
            "floor": {"bounds": floor.bounds.tolist(), "obstacles": floor.obstacles.tolist(), "yaw": floor.yaw},
            "robots": [asdict(robot) for robot in self.robots],
            "goal_tolerance": self.goal_tolerance,
            "free_area": self.free_area,
            "rewards": asdict(self.rewards),
            "learning": self.learning,
            "abap": self.abap,
            "ros": self.ros,
            "map_file": self.map_file and str(self.map_file),
            "keep_out": self.keep_out,
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Scenario:
        """The inverse of `to_dict`. It validates nothing, and needs NumPy only."""
        floor = data["floor"]
        resolved = {
            "floor": Floor(np.array(floor["bounds"]), np.reshape(floor["obstacles"], (-1, 4)), floor["yaw"]),
            "robots": tuple(_robot_from_dict(robot) for robot in data["robots"]),
            "rewards": Rewards(**data["rewards"]),
            "map_file": data["map_file"] and Path(data["map_file"]),
        }
        return cls(**{**data, **resolved})


def _robot_from_dict(data: dict[str, Any]) -> Robot:
    resolved: dict[str, Any] = {key: tuple(data[key]) for key in ("start", "goal", "step")}
    resolved["stations"] = tuple(tuple(station) for station in data["stations"])
    return Robot(**{**data, **resolved, "model": make_model(data["model"]["name"], data["model"])})
