import dataclasses
import math
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from caql_ros import InputError, load_scenario
from caql_ros.gazebo.chassis import Chassis
from caql_ros.gazebo.sdf import world_sdf
from caql_ros.gazebo.topics import bridge_configuration
from caql_ros.world.floor import Floor, rotate
from caql_ros.world.models import builtin_models, make_model

WORLDS = Path(__file__).parents[2] / "worlds"
CORRIDOR = load_scenario("corridor")


def numbers(element, path):
    return np.array(element.findtext(path).split(), float)


@pytest.mark.parametrize("name", ["room", "corridor"])
@pytest.mark.parametrize(("suffix", "classic"), [("sdf", False), ("world", True)])
def test_the_shipped_worlds_are_the_scenarios(name, suffix, classic):
    assert (WORLDS / f"{name}.{suffix}").read_text() == world_sdf(load_scenario(name), classic), "run `make worlds`"


def test_walls_stand_where_a_turned_floor_has_them():
    floor = Floor(np.array([-2.0, 1.0, 4.0, 5.0]), np.array([[0.0, 2.0, 1.5, 2.5]]), 0.4)
    plan = ElementTree.fromstring(world_sdf(dataclasses.replace(CORRIDOR, floor=floor))).find(".//model")
    points = floor.to_map(np.random.default_rng(0).uniform([-2.09, 0.91], [4.09, 5.09], (2000, 2)))
    local = rotate(points - numbers(plan, "pose")[:2], -numbers(plan, "pose")[5])
    inside = [
        (np.abs(local - numbers(wall, "pose")[:2]) < numbers(wall, ".//size")[:2] / 2).all(1)
        for wall in plan.iterfind("link[@name='walls']/collision")
    ]
    assert (np.any(inside, 0) == (floor.distance(points) == 0)).all()


@pytest.mark.parametrize("name", ["burger", "waffle_pi", "turtlebot4"])
def test_a_body_stays_inside_its_swept_radius(name):
    model = make_model(name, builtin_models()[name])
    shape = Chassis(model)
    if shape.box_width:
        reach = math.hypot(abs(model.body_x) + model.length / 2, shape.box_width / 2)
    else:
        reach = abs(model.body_x) + shape.round_radius
    assert 0.95 * model.radius < reach < model.radius + 1e-9
    assert (shape.box_width is None) == (name == "turtlebot4")


def test_a_files_name_stays_text():
    world = ElementTree.fromstring(world_sdf(dataclasses.replace(CORRIDOR, name='lab "B" <2> & é')))
    assert world.find("world").get("name") == "lab_B_2"


def test_the_bridge_carries_the_topics_that_the_world_uses():
    world = ElementTree.fromstring(world_sdf(CORRIDOR))
    commands = {plugin.findtext("topic") for plugin in world.iterfind(".//plugin[left_joint]")}
    poses = {plugin.findtext("odom_topic") for plugin in world.iterfind(".//plugin[odom_frame]")}
    entries = bridge_configuration(CORRIDOR)
    for direction, topics, name in (("ROS_TO_GZ", commands, "cmd_vel"), ("GZ_TO_ROS", poses, "odom")):
        crossing = [entry for entry in entries if entry["direction"] == direction]
        assert {entry["gz_topic_name"] for entry in crossing} == topics
        assert [entry["ros_topic_name"] for entry in crossing] == [f"/robot1/{name}", f"/robot2/{name}"]


def test_points_have_no_world():
    with pytest.raises(InputError, match="points"):
        world_sdf(load_scenario("paper_room"))


def test_the_bridge_carries_a_rehearsals_scans_and_slowed_commands():
    office = load_scenario("office")
    world = ElementTree.fromstring(world_sdf(office))
    crossing = {entry["gz_topic_name"]: entry["ros_topic_name"] for entry in bridge_configuration(office)}
    lidars = [crossing[lidar.findtext("topic")] for lidar in world.iterfind(".//sensor[@type='gpu_lidar']")]
    assert lidars == ["/robot1/raw_scan", "/robot2/raw_scan"]
    assert crossing["/model/robot1/cmd_vel"] == "/robot1/wheel_cmd"
    assert {"box-1", "door-2", "person-3"} < {model.get("name") for model in world.iterfind(".//model")}


def test_classic_refuses_a_rehearsal():
    with pytest.raises(InputError, match="rehearsal"):
        world_sdf(load_scenario("office"), classic=True)
