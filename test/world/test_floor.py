import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caql_ros.world.clearance import conflict, swept_gap
from caql_ros.world.floor import UNIT, WAIT, E, Floor, N, W
from caql_ros.world.free_space import FreeSpace

RING = Floor(np.array([0.0, 0, 5, 5]), np.array([[1.0, 1, 4, 4]]))


def cluttered(seed, yaw=0.0):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(0, 3.5, (6, 2))
    return Floor(np.array([0.0, 0, 4, 4]), np.c_[corners, corners + rng.uniform(0.05, 0.5, (6, 2))], yaw), rng


def true_distance(floor, points):
    local = floor.to_floor(points)[..., None, :]
    return np.linalg.norm(local - np.clip(local, floor.boxes[:, :2], floor.boxes[:, 2:]), axis=-1).min(-1)


@settings(max_examples=15)
@given(st.integers(0, 999), st.sampled_from([0.0, 0.4]), st.sampled_from([0.174, 0.288]))
def test_a_disc_goes_until_it_is_at_its_clearance_and_no_further(seed, yaw, clearance):
    floor, rng = cluttered(seed, yaw)
    points = floor.to_map(rng.uniform(0, 4, (400, 2)))
    assert floor.distance(points) == pytest.approx(np.minimum(true_distance(floor, points), 1))
    points = points[true_distance(floor, points) > clearance]
    moves = rng.integers(4, size=len(points))
    reach = floor.reach(points, moves, clearance, 0.6)
    path = points + floor.directions[moves] * (np.linspace(0, 1, 30)[:, None] * reach)[..., None]
    assert true_distance(floor, path).min() > clearance - 1e-8
    assert true_distance(floor, path[-1])[reach < 0.6] == pytest.approx(clearance)
    assert floor.reach(points, moves, clearance, 0.6, clear=True) == pytest.approx(reach)


def test_a_disc_that_is_too_near_may_slide_or_leave_but_not_close_in():
    seamed = Floor(RING.bounds, np.array([[1.0, 1, 2, 4], [2.0, 1, 4, 4]]))
    assert seamed.reach([1.9, 4.16], np.arange(5), 0.174, 0.3).tolist() == [0.3, 0, 0.3, 0.3, 0]


def test_a_point_stops_at_a_wall_and_slides_along_it():
    assert RING.reach([0.8, 2.0], E, 0, 0.3) == pytest.approx(0.2)
    assert RING.reach([1.0, 2.0], [E, N, W, WAIT], 0, 0.3).tolist() == [0, 0.3, 0.3, 0]
    partition = Floor(RING.bounds, np.array([[2.0, 0, 3, 4]]))
    assert partition.reach([1.9, 0.0], E, 0, 0.3) == pytest.approx(0.1)


def test_rays_end_at_the_first_wall():
    ranges = RING.ray([0.5, 2.0], np.radians([0, 45, 90, 180]), 2.5)
    assert ranges == pytest.approx([0.5, 0.5**0.5, 2.5, 0.5])


@settings(max_examples=10)
@given(st.integers(0, 999))
def test_free_space_is_clear_and_loses_little(seed):
    floor, rng = cluttered(seed)
    space, points = FreeSpace(floor, 0.174), rng.uniform(0, 4, (3000, 2))
    free, distance = space.free[space.pixel(points)], true_distance(floor, points)
    assert distance[free].min() > 0.174 - 1e-5
    assert free[distance > 0.174 + 0.06].all()


@pytest.mark.parametrize(("door", "regions"), [(0.35, 1), (0.346, 2)])
def test_a_door_is_kept_exactly_if_the_robot_fits(door, regions):
    floor = Floor(np.array([0.0, 0, 3, 2]), np.array([[1.4, 0, 1.45, 0.913], [1.4, 0.913 + door, 1.45, 2]]))
    assert FreeSpace(floor, 0.174).regions.max() == regions


def test_swept_gap_is_the_least_distance_between_the_paths():
    rng = np.random.default_rng(0)
    starts = rng.uniform(0, 1, (2, 200, 2))
    ends = starts + UNIT[rng.integers(5, size=(2, 200))] * 0.3
    a, b = starts[:, None] + (ends - starts)[:, None] * np.linspace(0, 1, 61)[:, None, None]
    sampled = np.linalg.norm(a[:, None] - b, axis=-1).min((0, 1))
    assert swept_gap(starts[0], ends[0], starts[1], ends[1]) == pytest.approx(sampled, abs=0.005)


def test_robots_that_are_too_close_may_part():
    here, there = np.zeros(2), np.array([0.3, 0])
    assert conflict(here, here + 0.1 * UNIT, there, there, 0.348).tolist() == [False, False, True, False, False]
