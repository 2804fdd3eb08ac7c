"""Nav2's map server and AMCL for one robot, seeded from its start."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import yaml

from caql_ros.bringup.packages import program_of
from caql_ros.bringup.process import Process
from caql_ros.errors import InputError
from caql_ros.ros.settings import Settings
from caql_ros.sensing.wiring import TURTLEBOT3, Wiring, wiring_of

RESOLUTION = 0.05


def processes(settings: Settings, index: int) -> list[Process]:
    """The processes that `localization:=amcl` adds aboard robot `index`. Their files go in the run's folder."""
    if settings.localization != "amcl":
        return []
    robot = settings.scenario.robots[index]
    wiring = wiring_of(robot)
    amcl = {
        "global_frame_id": "map",
        "odom_frame_id": wiring.odom_frame,
        "base_frame_id": wiring.base_frame,
        "scan_topic": wiring.scan or f"/{robot.name}/scan",
        "set_initial_pose": True,
        "initial_pose": {"x": float(robot.start[0]), "y": float(robot.start[1]), "yaw": float(robot.heading)},
        "update_min_d": 0.1,  # Nav2's 0.25 m is more than a whole move.
    }
    nodes: list[tuple[str, str, dict[str, Any]]] = [
        ("nav2_map_server", "map_server", {"yaml_filename": str(_map_file(settings))}),
        ("nav2_amcl", "amcl", amcl),
        ("nav2_lifecycle_manager", "lifecycle_manager", {"autostart": True, "node_names": ["map_server", "amcl"]}),
    ]
    turtlebot3 = robot.model.name in TURTLEBOT3
    tf_static = f"/{robot.name}/amcl/tf_static" if turtlebot3 else f"{wiring.tf}_static"
    remaps = [f"__ns:=/{robot.name}", f"/tf:={wiring.tf}", f"/tf_static:={tf_static}"]
    remaps.append(f"amcl_pose:={wiring.amcl_pose}")
    remapping = [word for remap in remaps for word in ("-r", remap)]
    plan = []
    for package, program, parameters in nodes:
        file = settings.folder / f"{robot.name}_{program}.yaml"
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": parameters}}))
        arguments = ["--ros-args", "--params-file", str(file), *remapping]
        plan.append(Process(f"{robot.name}_{program}", [_executable(package, program), *arguments]))
    return plan + (_lidar_frames(robot.name, wiring, remapping) if turtlebot3 else [])


def _lidar_frames(name: str, wiring: Wiring, remapping: list[str]) -> list[Process]:
    """Publishers of the lidar's place on a TurtleBot3, under both names that its scan may carry.

    The LDS-02's driver puts the namespace before `base_scan`, and the others do not. AMCL drops a scan whose frame it
    cannot find. Several robots would claim the bare name, so each AMCL has a `tf_static` of its own.
    """
    x, y, yaw = map(str, wiring.scan_mount)
    command = [_executable("tf2_ros", "static_transform_publisher"), "--x", x, "--y", y, "--yaw", yaw]
    command += ["--frame-id", wiring.base_frame, "--child-frame-id"]
    frames = {"bare": "base_scan", "prefixed": f"{name}/base_scan"}
    return [
        Process(f"{name}_{label}_scan_frame", [*command, frame, "--ros-args", *remapping])
        for label, frame in frames.items()
    ]


def _executable(package: str, program: str) -> str:
    if found := program_of(package, program):
        return found
    raise InputError(
        f"localization amcl needs {package}. Source ROS 2, and run: sudo apt install ros-$ROS_DISTRO-nav2-amcl "
        "ros-$ROS_DISTRO-nav2-map-server ros-$ROS_DISTRO-nav2-lifecycle-manager"
    )


def _map_file(settings: Settings) -> Path:
    """The scenario's own Nav2 map, which has no keep-out areas that a lidar would miss; else its walls, drawn."""
    from PIL import Image
    from scipy.ndimage import binary_dilation

    given, floor = settings.scenario.map_file, settings.scenario.floor
    if given and given.suffix.lower() in (".yaml", ".yml"):
        return given
    corners = floor.to_map(floor.bounds[np.array([[0, 1], [0, 3], [2, 1], [2, 3]])])
    # AMCL takes a pixel's centre for the wall, so the centres lie on round coordinates, as walls do.
    low = (np.floor(corners.min(axis=0) / RESOLUTION) - 2) * RESOLUTION
    xs, ys = (np.arange(low[axis], corners[:, axis].max() + 2 * RESOLUTION, RESOLUTION) for axis in (0, 1))
    free = np.array([floor.distance(np.column_stack([xs, np.full_like(xs, y)])) > 1e-6 for y in ys[::-1]])
    pixels = np.select([free, binary_dilation(free)], [254, 0], default=205).astype(np.uint8)
    Image.fromarray(pixels).save(settings.folder / "map.pgm")
    description = {"image": "map.pgm", "resolution": RESOLUTION, "origin": [*(low - RESOLUTION / 2).tolist(), 0.0]}
    file = settings.folder / "map.yaml"
    file.write_text(yaml.safe_dump(description | {"negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.196}))
    return file
