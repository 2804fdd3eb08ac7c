"""What a Pilot learns about its floor, and what it does about things that are not on the map."""

import numpy as np
import pytest
from lessons import (
    RING,
    RING_ENDS,
    SOUTH_DOOR,
    SOUTH_FLOOR,
    Shuttle,
    a_box,
    a_shut_door,
    north_way_seconds,
    ring,
    scene,
    seconds_behind_one_that_knew,
)

from caql_ros.pilot.memory import learned_map
from caql_ros.pilot.status import Activity

LIDAR = {"beams": 120}
SHUT = {"boxes": [SOUTH_DOOR], "lidar": LIDAR}
SLOW = {"slow_floor": [{"box": SOUTH_FLOOR, "factor": 0.5}]}
LANE, ALONG = {"size": [2.4, 0.6]}, ([0.3, 0.3], [2.1, 0.3])


@pytest.fixture(scope="module")
def best():
    return north_way_seconds()


@pytest.mark.parametrize("surprise", [a_box, a_shut_door])
def test_it_goes_round_nearly_as_soon_as_one_that_knew(surprise):
    assert seconds_behind_one_that_knew(*surprise(0), lidar=LIDAR) < 10


@pytest.mark.parametrize("rehearsal", [SHUT, SLOW], ids=["shut", "slow"])
def test_it_learns_the_better_way_and_keeps_it_over_a_restart_and_an_edit_of_the_map(rehearsal, best):
    first = Shuttle(ring(**rehearsal))
    assert first.trip() > 1.1 * best
    edited = scene({**RING, "obstacles": [[0.9, 0.7, 3.2, 2.6]]}, RING_ENDS, **rehearsal)
    assert Shuttle(edited, memories=first.memories).trip() < 1.1 * best
    assert Shuttle(ring(**rehearsal), learn=False).mean_of(1, after=1) > 1.1 * best


def test_it_tries_a_shut_door_again_later(best):
    run = Shuttle(ring(doors=[{"box": SOUTH_DOOR, "shut": [[0, 30]]}], lidar=LIDAR))
    run.trip()
    assert run.trip() > 0.9 * best
    run.simulation.world.now += 3600
    assert run.trip() < 0.85 * best


def test_it_finds_that_slow_floor_has_gone(best):
    before = Shuttle(ring(**SLOW))
    before.trip()
    run = Shuttle(ring(), memories=before.memories)
    assert run.trip() > 0.9 * best
    run.simulation.world.now += 2 * 3600
    assert run.trip() < 0.85 * best


def test_it_waits_for_someone_who_crosses_and_does_not_go_round(best):
    run = Shuttle(ring(doors=[{"box": [1.3, 0, 1.6, 0.8], "shut": [[6, 8]]}], lidar=LIDAR))
    assert run.trip() < 0.85 * best
    assert not learned_map(run.memories[0]).blocked.any()


def test_a_person_who_walks_and_pauses_leaves_no_mark():
    people = [{"path": [[0.5, 2.0], [2.5, 2.0]], "pause": 10}]
    run = Shuttle(scene({"size": [3, 2.6]}, ([0.5, 0.5], [2.5, 0.5]), people=people, lidar=LIDAR))
    run.mean_of(4)
    learned = learned_map(run.memories[0])
    # A pause is known for one only once it has ended, so where they stand now may be marked.
    [person] = run.simulation.world.props.people
    assert (np.linalg.norm(learned.ends[learned.blocked > 0] - person, axis=1) < 0.8).all()


def test_it_says_that_there_is_no_way_and_goes_on_when_there_is():
    run = Shuttle(scene(LANE, ALONG, doors=[{"box": [1.2, 0, 1.3, 0.6], "shut": [[0, 30]]}], lidar=LIDAR))
    reasons = set()
    seconds = run.trip(45, lambda: reasons.add((run.pilot.status.activity, run.pilot.status.text)))
    assert 30 < seconds < 38
    assert Activity.BLOCKED in dict(reasons)
    assert "not on the map" in dict(reasons)[Activity.NO_WAY]


@pytest.mark.parametrize("goal", [[1.9, 0.7], [2.05, 1.23], [1.33, 1.71]])
def test_a_robot_that_is_alone_never_says_that_it_waits(goal):
    run, said = Shuttle(scene({"size": [2.6, 2.2]}, ([0.5, 0.5], goal))), set()
    while run.pilot.status.activity != Activity.ARRIVED and run.simulation.now < 30:
        run.simulation.tick(run.scenario.goals)
        said.add(run.pilot.status.activity)
    assert said == {Activity.DRIVING, Activity.ARRIVED}


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_a_robot_that_starts_beside_a_box_leaves(degrees):
    middle, half = np.array([1.3, 1.37]), np.array([0.3, 0.35])
    direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    start = middle + np.round(direction) * half + 0.18 * direction
    trip = start.tolist(), (middle - 1.05 * direction).tolist()
    box = [*(middle - half).tolist(), *(middle + half).tolist()]
    assert Shuttle(scene({"size": [2.6, 2.8]}, trip, boxes=[box], lidar=LIDAR)).trip(30) < 30


@pytest.mark.parametrize("x", [0.7, 0.8, 0.9, 1.0])
def test_a_thing_behind_it_does_not_block_the_move_that_it_is_on(x):
    scenario = scene(LANE, ([x, 0.3], ALONG[1]), boxes=[[0.1, 0.1, x - 0.18, 0.5]], lidar=LIDAR)
    assert Shuttle(scenario).trip(15) < 8


def test_a_shut_door_that_is_seen_edge_on_is_not_taken_for_open():
    walls = [[4.0, 0, 4.1, 0.5], [4.0, 1.3, 4.1, 3.2], [4.0, 3.9, 4.1, 4]]
    world, trip = {"size": [5.4, 4], "obstacles": walls}, ([0.3, 0.9], [5.0, 0.9])
    assert seconds_behind_one_that_knew(world, trip, [4.0, 0.5, 4.1, 1.3]) < 5
