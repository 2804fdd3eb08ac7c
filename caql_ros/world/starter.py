"""A first scenario for a user's map."""

from __future__ import annotations

import json
import os
from pathlib import Path

import numpy as np

from caql_ros import plain_yaml
from caql_ros.errors import InputError
from caql_ros.files import CONFIG, not_one_of
from caql_ros.world.floor import Floor
from caql_ros.world.floor_plan import crop, main_direction, map_floor
from caql_ros.world.free_space import FreeSpace
from caql_ros.world.maps import read_map
from caql_ros.world.models import builtin_models
from caql_ros.world.movingai_tasks import read_tasks
from caql_ros.world.scenario_file import MARGIN, most_robots, parse_scenario

_ELBOW_ROOM = 0.04  # beyond the clearance, so that no chosen place is behind a gap that barely fits


def starter_scenario(
    map_file: str | Path,
    robots: int | None = None,
    model: str = "burger",
    cell: float | None = None,
    folder: str | Path = ".",
    seed: int = 0,
    scen_map: str | Path | None = None,
    places: int = 0,
) -> str:
    """The text of a commented scenario for a file in `folder`.

    For a map, two robots by default have starts and goals spread over the open floor. For a MovingAI `.scen`, the
    robots are its first rows, by default all, on the map that it names or on `scen_map`. With `places`, a map
    gets so many named places, and its robots wait for jobs.
    """
    models = {name: settings for name, settings in builtin_models().items() if settings["radius"]}
    if model not in models:
        raise InputError(f"unknown model {not_one_of(model, list(models))}")
    map_file, clearance = Path(map_file), models[model]["radius"] + MARGIN
    if not map_file.exists() and (sample := CONFIG / "maps" / f"{map_file}.yaml").is_file():
        map_file = sample
    if map_file.suffix.lower() == ".scen":
        if places:
            raise InputError(f"{map_file}: gives each robot a goal. For --places, name its map.")
        scen, turn = map_file, 0.0
        map_file, starts, goals = read_tasks(scen, cell, robots, Path(scen_map) if scen_map else None)
        if len(starts) > most_robots():
            raise InputError(f"{scen}: {len(starts)} robots are over the limit of {most_robots()}. Give --robots.")
    elif scen_map:
        raise InputError(f"{map_file}: is not a .scen file, so it takes no other map.")
    else:
        robots = 2 if robots is None else robots
        turn = main_direction(crop(read_map(map_file, cell), None)) if cell is None else 0.0
        floor, _ = map_floor(map_file, cell, np.empty((0, 4)), None, turn)
        spots = spread(floor, clearance, robots + (places or robots), np.random.default_rng(seed))
        if len(spots) < robots + places:
            wanted = f"{robots} and {places} places" if places else robots
            raise InputError(
                f"{map_file}: there is room for {len(spots)} {model} robots, not {wanted}. Check its scale."
            )
        starts = spots[:robots]
        goals = spots[robots:] if places or len(spots) == 2 * robots else np.roll(starts, 1, 0)
    team = _waiting_for_jobs if places else _driving_laps
    lines = [
        "# Metres, in the map's frame. To see it: caql check THIS_FILE --out floor.png",
        "world:",
        f"  map: {json.dumps(os.path.relpath(map_file.resolve(), Path(folder).resolve()), ensure_ascii=False)}",
        *([f"  cell: {cell}  # the width of one character of the map"] if cell else []),
        f"  turn: {turn:g}  # degrees by which N, S, E and W are turned, to follow the walls",
        "  # obstacles: [[1.0, 1.0, 2.0, 2.0]]  # keep-out areas: x_min, y_min, x_max, y_max",
        "",
        "# A name is the robot's ROS namespace. Stand each real robot on its start, facing its heading",
        "# (degrees anticlockwise from the map's x axis).",
        *team(model, starts.round(4).tolist(), goals.round(4).tolist(), turn),
    ]
    # Never offer what `check` would refuse.
    text = "\n".join(lines) + "\n"
    parse_scenario(plain_yaml.parse(text.encode()), Path(folder, "the new scenario"))
    return text


def _driving_laps(model: str, starts: list[list[float]], goals: list[list[float]], heading: float) -> list[str]:
    return [
        "# A lap goes to the goals, and the next comes back.",
        "# To patrol, replace a goal with `stations: [[x, y], [x, y]], dwell: 2.0`.",
        "robots:",
        *(
            f"  - {{name: robot{number}, model: {model}, start: {start}, goal: {goal}, heading: {heading:g}}}"
            for number, (start, goal) in enumerate(zip(starts, goals, strict=True), 1)
        ),
    ]


def _waiting_for_jobs(model: str, starts: list[list[float]], places: list[list[float]], heading: float) -> list[str]:
    return [
        "# A robot with no goal waits for jobs, and drives to its home when its battery is low.",
        "robots:",
        *(
            f"  - {{name: robot{number}, model: {model}, start: {start}, home: {start}, heading: {heading:g}}}"
            for number, start in enumerate(starts, 1)
        ),
        "",
        "# Rename and move these. A third number is the heading to face there. Then: caql send place1 place2",
        "places:",
        *(f"  place{number}: {place}" for number, place in enumerate(places, 1)),
    ]


def spread(floor: Floor, clearance: float, count: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `count` places on the largest stretch of floor: far from each other, and out of the narrow parts."""
    space = FreeSpace(floor, clearance + _ELBOW_ROOM)
    if not space.free.any():
        return np.empty((0, 2))
    points = floor.to_map(space.sample(1 + int(np.bincount(space.regions.ravel())[1:].argmax()), 4000, rng)).round(2)
    openness = floor.distance(points, 4 * clearance) ** 2
    apart = np.full(len(points), 1e3)
    chosen: list[np.ndarray] = []
    while len(chosen) < count and (score := openness * apart * (apart > 3 * clearance)).any():
        chosen.append(points[score.argmax()])
        apart = np.minimum(apart, np.linalg.norm(points - chosen[-1], axis=1))
    return np.array(chosen)
