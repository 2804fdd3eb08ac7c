"""A resolved scenario: every default filled in, and the map turned into boxes."""

from __future__ import annotations

import hashlib
import json
from dataclasses import MISSING, asdict, dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from caql_ros.errors import InputError
from caql_ros.files import not_one_of
from caql_ros.world.floor import TOUCH, Box, Floor
from caql_ros.world.models import RobotModel, make_model
from caql_ros.world.rehearsal import Rehearsal

if TYPE_CHECKING:
    from caql_ros.world.free_space import FreeSpace

Point = tuple[float, float]

# Checkpoints are found by a scenario's digest. These keys are left out of it while they are at their defaults, so a
# scenario that does not use them has the same digest in every version.
_OPTIONAL_KEYS = ("moves", "places", "one_way", "slow_zones", "cell")
_OPTIONAL_ROBOT_KEYS = ("idle", "home", "place_names")


class Place(NamedTuple):
    """A point of the map. `heading` is how to face there, in radians, and `name` is its key under `places`."""

    x: float
    y: float
    heading: float | None = None
    name: str = ""

    @property
    def point(self) -> Point:
        """(x, y)."""
        return self.x, self.y

    def __str__(self) -> str:
        return self.name or f"({self.x:.2f}, {self.y:.2f})"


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
    idle: bool = False
    """It was given no goal, and waits for jobs. Its `goal` is then its start."""
    home: Place | None = None
    """Where it drives when its battery is low."""
    place_names: tuple[str, ...] = ()
    """Where its goal or any station was given by name: the name of each, with "" for plain coordinates."""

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
    moves: int = 4
    places: dict[str, Place] = field(default_factory=dict)
    one_way: tuple[tuple[Box, float], ...] = ()
    """Lanes: each a box, and the heading in radians against which no robot drives in it."""
    slow_zones: tuple[tuple[Box, float], ...] = ()
    """Each a box, and the top speed in it in m/s."""
    cell: float | None = None
    """The width of the floor's cells, if it is made of them. Endless goals are then their centres."""
    rehearsal: Rehearsal = field(default_factory=Rehearsal)
    """For simulators only."""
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
        left_out = ("name", "map_file", "keep_out", "cell", "rehearsal")  # The walls say all that counts of these.
        content = {key: value for key, value in self.to_dict().items() if key not in left_out}
        rounded = json.loads(json.dumps(content), parse_float=lambda x: round(float(x), 6) + 0.0, parse_int=float)
        return hashlib.sha256(json.dumps(rounded, sort_keys=True).encode()).hexdigest()[:16]

    def index(self, name: str) -> int:
        """A robot's place in the team."""
        if name not in self.names:
            raise InputError(f"{self.name}: there is no robot {not_one_of(name, self.names)}")
        return self.names.index(name)

    def place(self, name: str) -> Place:
        """The place of this name."""
        return find_place(name, self.places)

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
        robots = tuple(
            replace(robot, goal=(x, y), idle=False, place_names=())
            for robot, (x, y) in zip(self.robots, goals.tolist(), strict=True)
        )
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

    @cached_property
    def grounds(self) -> tuple[tuple[float, int], ...]:
        """Each robot's clearance, and its start's region of free space. Robots alike in both reach the same places."""
        return tuple(
            (robot.clearance, int(self.free_space(index).region_of(self.floor.to_floor(robot.start))))
            for index, robot in enumerate(self.robots)
        )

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
        if not astray and space.free.any() and len(set(space.region_of(local))) == 1:
            return
        message = f"{subject} is unreachable from its start: no way there is {2 * who.clearance:.3f} m wide."
        if not self.is_points:
            # The raster is quick, but loses slanting gaps. The lanes, which a robot drives by, have the last word.
            from caql_ros.values.gaps import joined, tight_gap_between

            ends = complex(*who.start), complex(*spot)
            if joined(self, robot, *ends):
                return
            if gap := tight_gap_between(self, robot, *ends):
                message += f" The gap at ({gap.x:.2f}, {gap.y:.2f}) has {gap.width:.3f} m."
        raise InputError(f"{message} Move it, or open a way.")

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, the walls included."""
        floor = self.floor
        return {
            "name": self.name,
            "floor": {"bounds": floor.bounds.tolist(), "obstacles": floor.obstacles.tolist(), "yaw": floor.yaw},
            "robots": [_robot_to_dict(robot) for robot in self.robots],
            "goal_tolerance": self.goal_tolerance,
            "free_area": self.free_area,
            "rewards": asdict(self.rewards),
            "learning": self.learning,
            "abap": self.abap,
            "ros": self.ros,
            "map_file": self.map_file and str(self.map_file),
            **_in_use(self, _OPTIONAL_KEYS),
            **({"rehearsal": asdict(self.rehearsal)} if self.rehearsal != Rehearsal() else {}),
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
            "rehearsal": Rehearsal.from_dict(data.get("rehearsal", {})),
            "map_file": data["map_file"] and Path(data["map_file"]),
            "places": {name: Place(*place) for name, place in data.get("places", {}).items()},
            **{
                key: tuple((tuple(box), value) for box, value in data.get(key, ())) for key in ("one_way", "slow_zones")
            },
        }
        return cls(**{**data, **resolved})


def find_place(name: str, places: dict[str, Place]) -> Place:
    """The place of this name. Raises an `InputError` that suggests the nearest name."""
    if not places:
        raise InputError(f"there is no place '{name}': the scenario has no `places`.")
    if name not in places:
        raise InputError(f"there is no place {not_one_of(name, list(places))}")
    return places[name]


def _in_use(record: Scenario | Robot, keys: tuple[str, ...]) -> dict[str, Any]:
    """Those of `keys` that are not at their defaults."""
    defaults = {f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(record)}
    return {key: getattr(record, key) for key in keys if getattr(record, key) != defaults[key]}


def _robot_to_dict(robot: Robot) -> dict[str, Any]:
    always = {key: value for key, value in asdict(robot).items() if key not in _OPTIONAL_ROBOT_KEYS}
    return {**always, **_in_use(robot, _OPTIONAL_ROBOT_KEYS)}


def _robot_from_dict(data: dict[str, Any]) -> Robot:
    resolved: dict[str, Any] = {key: tuple(data[key]) for key in ("start", "goal", "step")}
    resolved["stations"] = tuple(tuple(station) for station in data["stations"])
    resolved["home"] = Place(*data["home"]) if "home" in data else None
    resolved["place_names"] = tuple(data.get("place_names", ()))
    return Robot(**{**data, **resolved, "model": make_model(data["model"]["name"], data["model"])})
