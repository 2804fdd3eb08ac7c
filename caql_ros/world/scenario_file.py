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
from caql_ros.world.floor import TOUCH, Box, as_box
from caql_ros.world.floor_plan import box_floor, map_floor
from caql_ros.world.maps import IMAGE_SUFFIXES
from caql_ros.world.models import builtin_models, make_model
from caql_ros.world.rehearsal import Rehearsal
from caql_ros.world.rehearsal_check import check_rehearsal
from caql_ros.world.scenario import Place, Rewards, Robot, Scenario, find_place

HEADINGS = {"east": 0, "north": 90, "west": 180, "south": -90}
MARGIN = 0.05  # Metres that a robot keeps beyond its swept radius, for errors of its pose.
DISC_STEP = (0.15, 0.25)  # Metres: the shortest and longest move, about a second of a TurtleBot's driving.
POINT_STEP = (0.0, 0.3)  # The same, as the paper has it.


def builtin_names() -> list[str]:
    """The scenarios that ship with the package."""
    return sorted(path.stem for path in (CONFIG / "scenarios").glob("*.yaml"))


def load_scenario(name_or_path: str | Path) -> Scenario:
    """Read, validate and resolve a built-in scenario (by name) or a file (by path)."""
    text = str(name_or_path)
    path = CONFIG / "scenarios" / f"{text}.yaml" if text in builtin_names() else Path(text).expanduser()
    if not path.exists() and not path.suffix:
        raise InputError(f"there is no file or built-in scenario {not_one_of(text, builtin_names())}")
    if path.suffix.lower() in (".map", ".scen", *IMAGE_SUFFIXES) or _is_nav2_map(data := read_yaml(path)):
        raise InputError(f"{path}: this is a map, and not a scenario. `caql init` writes a scenario for a map.")
    return parse_scenario(data, path)


def _is_nav2_map(data: Any) -> bool:
    return isinstance(data, dict) and {"image", "resolution"} <= data.keys()


def parse_scenario(data: Any, path: str | Path = "scenario") -> Scenario:
    """Validate and resolve a scenario's content. `path` names it, and a map is looked for beside it."""
    path = Path(path)
    data = copy.deepcopy(data)  # Validation reads text as numbers in place, and the data is the caller's.
    validate(data, _schema(), path)
    try:
        scenario = _resolve(data, path)
        _check_team(scenario)
        _check_spots(scenario)
        _check_places(scenario)
        check_rehearsal(scenario)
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
    keys["ros"], keys["rehearsal"] = parts["ros"], parts["rehearsal"]
    keys["robots"]["items"]["properties"]["ros"] = parts["ros_robot"]
    keys["learning"]["properties"].update(parts["learners"]["properties"])
    return schema


def _resolve(data: dict[str, Any], path: Path) -> Scenario:
    world = data["world"]
    if ("size" in world) == ("map" in world):
        raise InputError("world: give either `size` or `map`.")
    models = {**builtin_models(), **data.get("models", {})}
    places = {
        str(name): _place(given, {})._replace(name=str(name)) for name, given in (data.get("places") or {}).items()
    }
    robots = tuple(_robot(entry, models, places) for entry in data["robots"])
    boxes = [as_box(box, f"world.obstacles[{number}]") for number, box in enumerate(world.get("obstacles") or [])]
    obstacles = np.array(boxes, float).reshape(-1, 4)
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
        moves=int(data.get("moves", 4)),
        places=places,
        cell=world.get("cell"),
        rehearsal=Rehearsal.from_dict(data.get("rehearsal") or {}),
        one_way=tuple((box, _radians(lane["heading"])) for box, lane in _zones(data, "one_way")),
        slow_zones=tuple((box, float(zone["speed"])) for box, zone in _zones(data, "slow_zones")),
        **{key: data.get(key, {}) for key in ("learning", "abap", "ros")},
    )


def _zones(data: dict[str, Any], key: str) -> list[tuple[Box, dict[str, Any]]]:
    return [(as_box(zone["box"], f"{key}[{number}].box"), zone) for number, zone in enumerate(data.get(key) or [])]


def _radians(heading: Any) -> float:
    return math.radians(HEADINGS.get(heading, heading))


def _place(given: Any, places: dict[str, Place]) -> Place:
    """A place from its name, from [x, y], or from [x, y, heading]."""
    if not isinstance(given, list | tuple):
        return find_place(str(given), places)
    return Place(float(given[0]), float(given[1]), _radians(given[2]) if len(given) > 2 else None)


def _robot(entry: dict[str, Any], models: dict[str, dict[str, Any]], places: dict[str, Place]) -> Robot:
    name, kind = entry["name"], entry["model"]
    if kind not in models:
        raise InputError(f"{name}: unknown model {not_one_of(kind, list(models))}")
    model = make_model(kind, models[kind])
    if "goal" in entry and "stations" in entry:
        raise InputError(f"{name}: give either `goal` or `stations`, not both.")
    try:
        stops = [_place(given, places) for given in entry.get("stations", [entry.get("goal", entry["start"])])]
        home = _place(entry["home"], places) if "home" in entry else None
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    shortest, longest = entry.get("step", DISC_STEP if model.radius else POINT_STEP)
    if not 0 <= shortest < longest <= 1:
        raise InputError(f"{name}: `step` is [shortest, longest], two different lengths between 0 and 1 m.")
    return Robot(
        name=name,
        model=model,
        start=(float(entry["start"][0]), float(entry["start"][1])),
        goal=stops[0].point,
        heading=_radians(entry.get("heading", 0)),
        step=(float(shortest), float(longest)),
        margin=entry.get("margin", MARGIN) if model.radius else 0.0,
        stations=tuple(stop.point for stop in stops) if "stations" in entry else (),
        dwell=entry.get("dwell", 0.0),
        ros=entry.get("ros", {}),
        idle="goal" not in entry and "stations" not in entry,
        home=home,
        place_names=tuple(stop.name for stop in stops) if any(stop.name for stop in stops) else (),
    )


def _check_team(scenario: Scenario) -> None:
    for name in scenario.names:
        if scenario.names.count(name) > 1:
            raise InputError(f"robots: two robots are named '{name}'. Give each its own name.")
    points = scenario.radii == 0
    if points.any() and (not points.all() or len(points) != 2 or scenario.map_file):
        raise InputError("robots: `point` is the paper's robot. Use exactly two, with no other model and no map.")
    uses_jobs = scenario.places or any(robot.idle or robot.home for robot in scenario.robots)
    if points.any() and (uses_jobs or scenario.moves != 4 or scenario.one_way or scenario.slow_zones):
        raise InputError(
            "robots: `point` is the paper's robot. Give each a `goal`, and leave out `moves`, `places`, `home`, "
            "`one_way` and `slow_zones`."
        )


def _check_places(scenario: Scenario) -> None:
    """A place need suit only one robot: a job that names it goes to a robot that can get there."""
    for name, place in scenario.places.items():
        refusals = []
        for index in np.argsort(scenario.clearances, kind="stable"):
            try:
                scenario.check_spot(index, place.point, "goal")
                break
            except InputError as error:
                refusals.append(error)
        else:
            raise InputError(f"places.{name}: no robot can go there. {refusals[0]}")
    for key in ("one_way", "slow_zones"):
        for number, (box, _) in enumerate(getattr(scenario, key)):
            if not scenario.floor.overlaps(box):
                raise InputError(f"{key}[{number}].box is outside the floor. Give it in metres, in the map's frame.")


def _check_spots(scenario: Scenario) -> None:
    for index, robot in enumerate(scenario.robots):
        scenario.check_spot(index, robot.start, "start")
        for spot in robot.stations or [robot.goal]:
            scenario.check_spot(index, spot, "station" if robot.stations else "goal")
        if robot.home:
            scenario.check_spot(index, robot.home.point, "home")
    for a, b in itertools.combinations(scenario.robots, 2):
        needed = scenario.rewards.crash_distance if scenario.is_points else a.clearance + b.clearance
        pairs = {"start": (a.start, b.start)}
        if not (a.stations or b.stations or a.idle or b.idle):
            pairs["goal"] = a.goal, b.goal
        if a.home and b.home:
            pairs["home"] = a.home.point, b.home.point
        for what, pair in pairs.items():
            if (gap := math.dist(*pair)) < needed - TOUCH:
                raise InputError(
                    f"the {what}s of {a.name} and {b.name} overlap: they are {gap:.3f} m apart. "
                    f"Move them at least {needed:.3f} m apart."
                )
