"""The lidar against a slow ray cast, and against figures worked out by hand."""

import math

import numpy as np
import open_floor
import pytest

from caql_ros.simulation.lidar import RANGE, Lidar
from caql_ros.simulation.world import World
from caql_ros.world.floor import Floor
from caql_ros.world.rehearsal import LidarModel


@pytest.mark.parametrize("yaw", [0.0, 0.4])
def test_ranges_to_walls_are_those_of_a_plain_ray_cast(yaw):
    rng = np.random.default_rng(0)
    corners = rng.uniform(0, 11, (150, 2))
    floor = Floor(np.array([0.0, 0, 12, 12]), np.c_[corners, corners + rng.uniform(0.03, 0.8, (150, 2))], yaw)
    lidar, points = Lidar(floor, LidarModel(noise=0)), floor.to_map(rng.uniform(0, 12, (80, 2)))
    for point in points[floor.distance(points) > 0]:
        heading = rng.uniform(-math.pi, math.pi)
        ranges = lidar.scan(np.r_[point, heading], np.empty((0, 4)), np.empty((0, 3)), rng)
        expected = floor.ray(point, heading + np.radians(np.arange(360)), RANGE)
        assert ranges == pytest.approx(np.where(expected < RANGE, expected, np.inf))


def test_it_sees_teammates_props_and_people_anticlockwise_from_ahead():
    robots = [{"start": [1.5, 1.5], "heading": "north"}, {"start": [1.5, 2.5]}]
    rehearsal = {"boxes": [[0.5, 1.0, 0.8, 2.0]], "people": [{"path": [[1.5, 0.7]]}], "lidar": {"noise": 0}}
    ranges = World(open_floor.load(robots, rehearsal=rehearsal)).scan(0)
    assert ranges[::90] == pytest.approx([1 - 0.124, 0.7, 0.8 - 0.18, 1.5])


def test_noise_and_dropout_are_as_stated():
    world = World(open_floor.load(rehearsal={"lidar": {"noise": 0.03, "dropout": 0.1, "beams": 36}}))
    behind = np.array([world.scan(0)[18] for _ in range(1500)])
    assert np.isinf(behind).mean() == pytest.approx(0.1, abs=0.03)
    assert behind[np.isfinite(behind)].std() == pytest.approx(0.03, rel=0.1)
