"""Scenarios on an empty 3 m square, for tests of driving."""

from pathlib import Path

import yaml

from caql_ros.world.scenario_file import parse_scenario

FACING = [{"start": [0.5, 1.5], "goal": [2.5, 1.5]}, {"start": [2.5, 1.5], "goal": [0.5, 1.5]}]
APART = [{"start": [0.5, 0.5], "goal": [1.5, 0.5]}, {"start": [0.5, 2.5], "goal": [1.5, 2.5]}]


def _content(robots, keys):
    team = [{"name": name, "model": "burger", **robot} for name, robot in zip("abcdefgh", robots, strict=False)]
    return {"world": {"size": [3, 3]}, "robots": team, **keys}


def load(robots=FACING, **keys):
    return parse_scenario(_content(robots, keys))


def write(folder, robots=FACING, **keys):
    path = Path(folder) / "floor.yaml"
    path.write_text(yaml.safe_dump(_content(robots, keys)))
    return path
