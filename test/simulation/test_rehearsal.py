"""Doors, people, slow floor and odometry; and the key that describes them."""

import json
import math

import numpy as np
import open_floor
import pytest

from caql_ros.errors import InputError
from caql_ros.simulation.props import COURTESY, Props
from caql_ros.simulation.world import World
from caql_ros.world.floor import box_distance
from caql_ros.world.scenario import Scenario

DOOR = [1.4, 0.0, 1.5, 1.0]
LANE = {"size": [4, 0.6]}


def props_of(seed=0, **rehearsal):
    return Props(open_floor.load(rehearsal=rehearsal), seed)


def watch(props, seconds, what, robots=((0.5, 1.5), (2.5, 1.5)), tick=0.05):
    seen = []
    for now in np.arange(tick, seconds, tick):
        props.step(now, np.array(robots))
        seen.append(getattr(props, what).copy())
    return np.array(seen)


def test_a_door_keeps_its_schedule():
    shut = watch(props_of(doors=[{"box": DOOR, "shut": [[2, 4]], "every": 5}]), 10, "present", tick=1)
    assert (np.flatnonzero(shut) + 1).tolist() == [2, 3, 7, 8]


def test_a_random_door_is_shut_for_its_share_and_keeps_still_within_a_spell():
    doors = [{"box": DOOR, "shut": 0.8, "every": 4}]
    first, again, other = (watch(props_of(seed, doors=doors), 4000, "present", tick=1)[3:, 0] for seed in (1, 1, 2))
    assert first.mean() == pytest.approx(0.8, abs=0.04)
    assert (first.reshape(-1, 4) == first[::4, None]).all()
    assert (first == again).all() and (first != other).any()


def test_a_door_waits_for_a_robot_to_leave_it():
    props = props_of(doors=[{"box": DOOR, "shut": [[1, 100]]}])
    assert not watch(props, 5, "present", robots=[(1.2, 0.5), (2.5, 1.5)]).any()
    props.step(6, np.array([(1.0, 0.5), (2.5, 1.5)]))
    assert props.present.all()


def test_a_person_walks_a_path_and_back_at_the_stated_speed():
    xs = watch(props_of(people=[{"path": [[0.5, 0.5], [2.5, 0.5]], "speed": 1.0, "pause": 1}]), 6, "people")[:, 0, 0]
    assert xs[[19, 50, 80, 110]] == pytest.approx([1.5, 2.5, 1.5, 0.5], abs=0.15)


def test_a_person_goes_round_a_standing_robot():
    path = watch(props_of(people=[{"path": [[1.5, 0.3], [1.5, 2.7]]}]), 8, "people", [(1.5, 1.5), (0.3, 0.3)])[:, 0]
    assert np.linalg.norm(path - (1.5, 1.5), axis=1).min() >= 0.124 + 0.18 + COURTESY
    assert path[:, 1].max() > 2.6


def test_a_person_turns_back_from_a_robot_that_fills_the_way():
    people = [{"path": [[0.3, 0.3], [3.5, 0.3]]}]
    scenario = open_floor.load([{"start": [2.0, 0.3]}], world=LANE, rehearsal={"people": people})
    xs = watch(Props(scenario), 8, "people", [(2.0, 0.3)])[:, 0, 0]
    assert 1.4 < xs.max() < 1.55 and xs[-1] < 0.5


def test_a_wanderer_covers_the_floor_and_touches_nothing():
    world = {"size": [5, 3], "obstacles": [[3.4, 0, 3.5, 2]]}
    rehearsal = {"people": [{"path": [[1.5, 2.5]]}], "boxes": [DOOR]}
    props = Props(scenario := open_floor.load(world=world, rehearsal=rehearsal))
    path = watch(props, 400, "people", tick=0.1)[:, 0]
    assert min(scenario.floor.distance(path).min(), box_distance(path, props.boxes).min()) >= 0.18
    assert (np.ptp(path, axis=0) > [3.5, 2]).all()


def drive(rehearsal, command, seconds, seed=0):
    world = World(open_floor.load(open_floor.APART, rehearsal=rehearsal), seed)
    for _ in range(round(seconds / 0.05)):
        world.step([command] * 2, 0.05)
    return world


def test_slow_floor_slows_only_the_robot_on_it():
    driven = drive({"slow_floor": [{"box": [0, 0, 3, 1], "factor": 0.4}]}, (0.2, 0), 5).poses[:, 0] - 0.5
    assert driven[0] == pytest.approx(0.4 * driven[1]) and driven[1] > 0.95


def test_odometry_drifts_by_the_stated_amounts():
    world = drive({"odometry": {"distance_error": 0.05, "veer": 2}}, (0.2, 0), 10)
    driven, believed = world.poses[0, 0] - 0.5, world.odometry[0].pose
    assert abs(math.dist(believed[:2], (0.5, 0.5)) / driven - 1) == pytest.approx(0.05, abs=0.001)
    assert abs(math.degrees(believed[2])) == pytest.approx(2 * driven)
    world = drive({"odometry": True}, (0, 1), 2)
    assert abs(world.odometry[0].pose[2] / world.poses[0, 2] - 1) == pytest.approx(0.03)


def test_a_rehearsal_survives_plain_json_and_is_no_part_of_the_digest():
    doors = [{"box": DOOR, "shut": [[1, 2]]}, {"box": DOOR, "shut": 0.5}]
    for lidar in (False, {"beams": 90}):
        keys = {"doors": doors, "people": [{"path": [[1.5, 2.5]]}], "slow_floor": [{"box": DOOR}], "lidar": lidar}
        scenario = open_floor.load(rehearsal={**keys, "odometry": {}})
        assert Scenario.from_dict(json.loads(json.dumps(scenario.to_dict()))).rehearsal == scenario.rehearsal
        assert scenario.digest == open_floor.load().digest


@pytest.mark.parametrize(
    ("rehearsal", "has_lidar"),
    [
        (None, False),
        ({"slow_floor": [{"box": DOOR}]}, False),
        ({"boxes": [DOOR]}, True),
        ({"odometry": "yes"}, True),
        ({"boxes": [DOOR], "lidar": "off"}, False),
    ],
)
def test_the_lidar_is_on_where_it_is_needed(rehearsal, has_lidar):
    assert bool(open_floor.load(rehearsal=rehearsal).rehearsal.lidar) == has_lidar


@pytest.mark.parametrize(
    ("rehearsal", "message"),
    [
        ({"box": [DOOR]}, "Did you mean 'boxes'"),
        ({"boxes": DOOR}, r"boxes\[0\].*x_min"),
        ({"boxes": [[2, 2, 1, 1]]}, r"boxes\[0\]: give x_min"),
        ({"boxes": [[20, 20, 21, 21]]}, "outside the floor"),
        ({"boxes": [[0.6, 1, 1, 2]]}, "on the start of a"),
        ({"doors": [{"box": DOOR, "shut": 80}]}, "share of the time"),
        ({"doors": [{"box": DOOR, "shut": [[5, 2]]}]}, "does not end after"),
        ({"doors": [{"box": DOOR, "shut": [[5, 20]], "every": 10}]}, "ends after `every`"),
        ({"people": [{"path": [[9, 9]]}]}, "off the free floor"),
        ({"people": [{"path": [[2.5, 1.7]]}]}, "on the start of b"),
        ({"people": [{"path": [[1, 2.5], [2, 2.5]]}]}, "a wall is between"),
        ({"people": [{"path": [[1.5, 0.5]]}], "boxes": [DOOR]}, r"begins in boxes\[0\]"),
    ],
)
def test_a_rehearsal_that_cannot_be_played_is_refused(rehearsal, message):
    with pytest.raises(InputError, match=message):
        open_floor.load(world={"size": [3, 3], "obstacles": [[1.4, 2, 1.5, 3]]}, rehearsal=rehearsal)
