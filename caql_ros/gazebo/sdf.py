"""A scenario as an SDF world of primitives, which loads offline."""

from __future__ import annotations

import math
from typing import Any

import jinja2
import numpy as np

from caql_ros import palette
from caql_ros.errors import InputError
from caql_ros.gazebo.chassis import Chassis
from caql_ros.gazebo.prop_models import prop_models
from caql_ros.gazebo.throttle import STEPS_A_TICK
from caql_ros.gazebo.topics import gazebo_topic, world_name
from caql_ros.motion.unicycle import TICK
from caql_ros.simulation.lidar import RANGE
from caql_ros.simulation.props import Props
from caql_ros.world.rehearsal import Rehearsal
from caql_ros.world.scenario import Scenario

CAMERA_PITCH = 1.2


def world_sdf(scenario: Scenario, classic: bool = False, speed: float = 1.0) -> str:
    """The world for Gazebo Harmonic or later, or else for Gazebo Classic, at `speed` times real time (0: no limit)."""
    if scenario.is_points:
        raise InputError(f"{scenario.name}: points have no body to simulate. Give each robot a model, such as burger.")
    if classic and scenario.rehearsal != Rehearsal():
        raise InputError(
            f"{scenario.name}: Gazebo Classic cannot play a `rehearsal`. Use --backend builtin, or Harmonic or later."
        )
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("caql_ros.gazebo"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_words,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    floor = scenario.floor
    low, high = floor.boxes[:, :2].min(axis=0), floor.boxes[:, 2:].max(axis=0)
    middle, size = (low + high) / 2, high - low
    distance = max(0.62 * size[0], 0.75 * size[1])
    camera = floor.to_map(middle - [0, distance * math.cos(CAMERA_PITCH) + 0.1 * size[1]])
    return templates.get_template("classic.sdf.j2" if classic else "gazebo.sdf.j2").render(
        scenario=scenario,
        name=world_name(scenario),
        speed=speed,
        rate=1 / TICK,
        physics_step=TICK / STEPS_A_TICK,
        middle=middle,
        size=size,
        walls=[((box[:2] + box[2:]) / 2, box[2:] - box[:2]) for box in floor.boxes],
        camera=(*camera, distance * math.sin(CAMERA_PITCH), 0, CAMERA_PITCH, floor.yaw + math.pi / 2),
        palette=palette,
        chassis=Chassis,
        topic=gazebo_topic,
        prop_models=prop_models(Props(scenario)),
        lidar_range=RANGE,
        tau=math.tau,
    )


def _words(value: Any) -> Any:
    """Numbers and vectors as SDF spells them, rounded so that every machine writes the same file."""
    if isinstance(value, tuple | list | np.ndarray):
        return " ".join(_words(float(number)) for number in value)
    return f"{round(value, 9) + 0.0:.8g}" if isinstance(value, float) else value
