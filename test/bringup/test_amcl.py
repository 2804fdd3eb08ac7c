"""Nav2 is not run here. The plan's arguments are read by rcl, as Nav2's nodes would read them."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import rclpy
from rclpy.node import Node
from stand_in.bench import ring

from caql_ros.bringup import amcl
from caql_ros.errors import InputError
from caql_ros.ros.settings import Settings
from caql_ros.world.scenario_file import parse_scenario

PROGRAMS = {"nav2_map_server": "map_server", "nav2_amcl": "amcl", "nav2_lifecycle_manager": "lifecycle_manager"}


@pytest.fixture
def nav2(tmp_path, monkeypatch):
    for package, program in (PROGRAMS | {"tf2_ros": "static_transform_publisher"}).items():
        (tmp_path / "lib" / package).mkdir(parents=True)
        (tmp_path / "lib" / package / program).touch(0o755)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))


def read(scenario, folder):
    """For each program, its parameters and where its /tf and amcl_pose go."""
    found, context = {}, rclpy.Context()
    rclpy.init(context=context, args=[])
    for process in amcl.processes(Settings(scenario, folder, localization="amcl"), 0):
        name = Path(process.command[0]).name
        node = Node(
            name, context=context, cli_args=process.command[1:], automatically_declare_parameters_from_overrides=True
        )
        found[name] = {key: parameter.value for key, parameter in node.get_parameters_by_prefix("").items()}
        found[name] |= {topic: node.resolve_topic_name(topic) for topic in ("/tf", "/tf_static", "amcl_pose", "map")}
        node.destroy_node()
    context.shutdown()
    return found


@pytest.mark.parametrize(
    ("model", "frames", "tf", "tf_static"),
    [
        ("burger", ("robot1/odom", "robot1/base_footprint"), "/tf", "/robot1/amcl/tf_static"),
        ("turtlebot4", ("odom", "base_link"), "/robot1/tf", "/robot1/tf_static"),
    ],
)
def test_amcl_is_seeded_from_the_start_in_the_frames_of_the_model(nav2, tmp_path, model, frames, tf, tf_static):
    nodes = read(ring(model), tmp_path)
    node = nodes["amcl"]
    assert [node[f"initial_pose.{axis}"] for axis in ("x", "y", "yaw")] == [0.5, 4.5, 0.0] and node["set_initial_pose"]
    assert (node["odom_frame_id"], node["base_frame_id"]) == frames
    assert (node["/tf"], node["/tf_static"], node["amcl_pose"]) == (tf, tf_static, "/robot1/amcl_pose")
    assert node["map"] == nodes["map_server"]["map"] == "/robot1/map"
    assert nodes["lifecycle_manager"]["node_names"] == ["map_server", "amcl"]


def test_amcl_finds_a_turtlebot3s_lidar_under_either_name(nav2, tmp_path):
    plan = amcl.processes(Settings(ring("waffle_pi"), tmp_path, localization="amcl"), 0)
    options = [dict(pairwise(p.command)) for p in plan if p.command[0].endswith("static_transform_publisher")]
    assert {(each["--frame-id"], each["--child-frame-id"], each["--x"]) for each in options} == {
        ("robot1/base_footprint", frame, "-0.064") for frame in ("base_scan", "robot1/base_scan")
    }
    nodes = read(ring("waffle_pi"), tmp_path)
    assert nodes["static_transform_publisher"]["/tf_static"] == nodes["amcl"]["/tf_static"] != "/tf_static"


def test_a_floor_of_boxes_is_drawn_as_a_map_and_a_nav2_map_is_served_as_it_is(nav2, tmp_path):
    robots = [
        {"name": "a", "model": "burger", "start": [0.5, 0.5], "goal": [2.5, 0.5]},
        {"name": "b", "model": "burger", "start": [2.5, 0.5], "goal": [0.5, 0.5]},
    ]
    boxes = parse_scenario({"world": {"size": [3, 2], "obstacles": [[1, 1.2, 1.5, 2]]}, "robots": robots})
    drawn = read(boxes, tmp_path)["map_server"]["yaml_filename"]
    mapped = parse_scenario({"world": {"map": drawn}, "robots": robots})
    points = np.random.default_rng(0).uniform(0, (3, 2), (500, 2))
    assert mapped.floor.distance(points) == pytest.approx(boxes.floor.distance(points), abs=0.025 * math.sqrt(2) + 1e-6)
    (tmp_path / "again").mkdir()
    assert read(mapped, tmp_path / "again")["map_server"]["yaml_filename"] == drawn


def test_without_nav2_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    assert amcl.processes(Settings(ring(localization="amcl"), tmp_path), 0) == []
    with pytest.raises(InputError, match=r"apt install .*nav2-amcl"):
        amcl.processes(Settings(ring(), tmp_path, localization="amcl"), 0)
