"""Reading a scenario file, and refusing one that cannot work."""

from __future__ import annotations

import copy
import itertools
import math
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from caql_ros.errors import InputError
from caql_ros.files import CONFIG, not_one_of, read_yaml, validate
from caql_ros.world.floor import TOUCH
from caql_ros.world.floor_plan import box_floor, map_floor
from caql_ros.world.models import builtin_models, make_model
from caql_ros.world.scenario import Rewards, Robot, Scenario

HEADINGS = {"east": 0, "north": 90, "west": 180, "south": -90}
MARGIN = 0.05
DISC_STEP = (0.15, 0.25)
POINT_STEP = (0.0, 0.3)


def builtin_names() -> list[str]:
    """The scenarios that ship with the package."""
    return sorted(path.stem for path in (CONFIG / "scenarios").glob("*.yaml"))


def load_scenario(name_or_path: str | Path) -> Scenario:
    """Read, validate and resolve a built-in scenario (by name) or a file (by path)."""
    text = str(name_or_path)
    path = CONFIG / "scenarios" / f"{text}.yaml" if text in builtin_names() else Path(text).expanduser()
    if not path.exists() and not path.suffix:
        raise InputError(f"there is no file or built-in scenario {not_one_of(text, builtin_names())}")
    return parse_scenario(read_yaml(path), path)


def parse_scenario(data: Any, path: str | Path = "scenario") -> Scenario:
    """Validate and resolve a scenario's content. `path` names it, and a map is looked for beside it."""
    path = Path(path)
    data = copy.deepcopy(data)  # Validation reads text as numbers in place, and the data is the caller's.
    validate(data, _schema(), path)
    try:
        scenario = _resolve(data, path)
        _check_team(scenario)
        _check_places(scenario)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return scenario


def most_robots() -> int:
    """The size of the largest team."""
    return _schema()["properties"]["robots"]["maxItems"]


@cache
def _schema() -> dict[str, Any]:
    parts = {path.stem: read_yaml(path) for path in (CONFIG / "schema").glob("*.yaml")}
    schema = parts["scenario"]
    keys = schema["properties"]
    keys["ros"] = parts["ros"]
    keys["robots"]["items"]["properties"]["ros"] = parts["ros_robot"]
    keys["learning"]["properties"].update(parts["learners"]["properties"])
    return schema


def _resolve(data: dict[str, Any], path: Path) -> Scenario:
    world = data["world"]
    if ("size" in world) == ("map" in world):
        raise InputError("world: give either `size` or `map`.")
    models = {**builtin_models(), **data.get("models", {})}
    robots = tuple(_robot(entry, models) for entry in data["robots"])
    obstacles = np.array(world.get("obstacles") or [], float).reshape(-1, 4)
    for number in np.flatnonzero((obstacles[:, :2] >= obstacles[:, 2:]).any(1)):
        raise InputError(f"world.obstacles[{number}]: give x_min, y_min, x_max, y_max, each minimum below its maximum.")
    map_file = None
    if "map" in world:
        map_file = (path.parent / Path(world["map"].replace("\\", "/")).expanduser()).resolve()
        spots = np.array([spot for robot in robots for spot in (robot.start, robot.goal, *robot.stations)])
        floor, area = map_floor(map_file, world.get("cell"), obstacles, spots, world.get("turn", 0))
    else:
        floor, area = box_floor(world["size"], obstacles)
    return Scenario(
        name=path.stem,
        floor=floor,
        robots=robots,
        goal_tolerance=data.get("goal_tolerance", 0.2 if robots[0].model.radius else 0.05),
        free_area=area,
        keep_out=obstacles.tolist(),
        rewards=Rewards(**data.get("rewards", {})),
        map_file=map_file,
        **{key: data.get(key, {}) for key in ("learning", "abap", "ros")},
    )


def _robot(entry: dict[str, Any], models: dict[str, dict[str, Any]]) -> Robot:
    name, kind = entry["name"], entry["model"]
    if kind not in models:
        raise InputError(f"{name}: unknown model {not_one_of(kind, list(models))}")
    model = make_model(kind, models[kind])
    stations = tuple((float(x), float(y)) for x, y in entry.get("stations", ()))
    if ("goal" in entry) == bool(stations):
        raise InputError(f"{name}: give either `goal` or `stations`.")
    shortest, longest = entry.get("step", DISC_STEP if model.radius else POINT_STEP)
    if not 0 <= shortest < longest <= 1:
        raise InputError(f"{name}: `step` is [shortest, longest], two different lengths between 0 and 1 m.")
    heading = entry.get("heading", 0)
    goal = stations[0] if stations else entry["goal"]
    return Robot(
        name=name,
        model=model,
        start=(float(entry["start"][0]), float(entry["start"][1])),
        goal=(float(goal[0]), float(goal[1])),
        heading=math.radians(HEADINGS.get(heading, heading)),
        step=(float(shortest), float(longest)),
        margin=entry.get("margin", MARGIN) if model.radius else 0.0,
        stations=stations,
        dwell=entry.get("dwell", 0.0),
        ros=entry.get("ros", {}),
    )


def _check_team(scenario: Scenario) -> None:
    for name in scenario.names:
        if scenario.names.count(name) > 1:
            raise InputError(f"robots: two robots are named '{name}'. Give each its own name.")
    points = scenario.radii == 0
    if points.any() and (not points.all() or len(points) != 2 or scenario.map_file):
        raise InputError("robots: `point` is the paper's robot. Use exactly two, with no other model and no map.")


def _check_places(scenario: Scenario) -> None:
    for index, robot in enumerate(scenario.robots):
        scenario.check_spot(index, robot.start, "start")
        for spot in robot.stations or [robot.goal]:
            scenario.check_spot(index, spot, "station" if robot.stations else "goal")
    for a, b in itertools.combinations(scenario.robots, 2):
        needed = scenario.rewards.crash_distance if scenario.is_points else a.clearance + b.clearance
        for what in ("start",) if a.stations or b.stations else ("start", "goal"):
            if (gap := math.dist(getattr(a, what), getattr(b, what))) < needed - TOUCH:
                raise InputError(
                    f"the {what}s of {a.name} and {b.name} overlap: they are {gap:.3f} m apart. "
                    f"Move them at least {needed:.3f} m apart."
                )
