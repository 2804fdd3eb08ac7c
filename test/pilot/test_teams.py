"""Separate Pilots, each with its own late and noisy view. Times are simulated seconds."""

import math
from dataclasses import replace

import numpy as np
import pytest
from teams import drawn, drive_until, lap, pilots

from caql_ros import load_scenario, parse_scenario
from caql_ros.pilot.jam_clearing import JamClearing
from caql_ros.pilot.status import Activity
from caql_ros.simulation.loop import Outage
from caql_ros.values.limit import solo_seconds


def activities(simulation):
    return [pilot.status.activity for pilot in simulation.drivers]


@pytest.mark.parametrize("name", ["room", "corridor", "doorway", "give_way", "crossing", "warehouse"])
def test_a_team_keeps_rolling(name):
    scenario = load_scenario(name)
    alone = max(solo_seconds(scenario, k, (*r.start, r.heading), r.goal) for k, r in enumerate(scenario.robots))
    assert lap(pilots(scenario), scenario, limit=1.5 * alone) < math.inf


def test_eight_moves_cut_across_a_room():
    four, eight = (replace(load_scenario("room"), moves=moves) for moves in (4, 8))
    assert lap(pilots(eight), eight, 30) < 0.9 * lap(pilots(four), four, 30) < math.inf


def test_a_robot_at_home_in_a_door_steps_aside_and_comes_back():
    scenario = drawn("..a.. ..... ##b## ..... .....", "..... ..... ##b## ..... ..a..")
    assert lap(pilots(scenario), scenario, 60) < math.inf


def test_robots_of_mixed_sizes_take_turns_at_a_door():
    models = {"a": "waffle_pi", "c": "turtlebot4"}
    scenario = drawn("..#.b a.... ..#.c", "b.#.. ....a c.#..", models, cell=0.7)
    assert lap(pilots(scenario), scenario, 90) < math.inf


def test_robots_that_rest_far_apart_in_a_long_dead_end_come_out_to_let_one_in():
    walls = "#" * 15
    scenario = drawn(f"a.{walls} ...b.......c..... ..{walls}", f"..{walls} ...b.......c....a ..{walls}")
    assert lap(pilots(scenario), scenario, 200) < math.inf


KNOT = ("abcd.. ###.## ###.##", "dcba.. ###.## ###.##")


@pytest.mark.parametrize("seed", range(3))
def test_four_robots_reverse_their_order_in_a_dead_end(seed):
    scenario = drawn(*KNOT)
    assert lap(pilots(scenario, seed), scenario, 200) < math.inf


def test_they_do_not_without_the_jam_search(monkeypatch):
    monkeypatch.setattr(JamClearing, "notice", lambda *_: None)
    scenario = drawn(*KNOT)
    assert lap(pilots(scenario), scenario, 200) == math.inf


def test_a_jam_is_cleared_by_robots_that_have_learned_different_costs():
    scenario = drawn(*KNOT)
    simulation, rng = pilots(scenario), np.random.default_rng(0)
    for pilot in simulation.drivers:
        floor = pilot._navigator.experience.slow_floor
        floor.pace[:], floor.weight[:] = rng.uniform(1, 3, len(floor.pace)), 5
    assert lap(simulation, scenario, 250) < math.inf


def test_where_there_is_no_way_the_robots_soon_say_who_and_where():
    scenario = drawn("a....b", "b....a")
    simulation = pilots(scenario)
    assert drive_until(simulation, scenario.goals, lambda: set(activities(simulation)) == {Activity.NO_WAY}, 40) < 40
    assert "a and b block each other near (" in simulation.drivers[0].status.text


class Dead:
    """Its pose is heard, but it never moves."""

    def drive(self, now, poses, goals, scan):
        return 0.0, 0.0


def test_a_robot_that_is_seen_but_never_moves_is_driven_round_or_named():
    ring = drawn("a..b... .#####. .......", "b.....a .#####. .......")
    lane = drawn("a..b... #.#####", "b.....a #.#####")
    for scenario, end in ((ring, Activity.ARRIVED), (lane, Activity.NO_WAY)):
        simulation = pilots(scenario)
        pilot, simulation.drivers[1] = simulation.drivers[0], Dead()
        assert drive_until(simulation, scenario.goals, lambda: pilot.status.activity == end, 150) < 150  # noqa: B023
    assert "b stands in its way" in pilot.status.text


def test_a_silent_robot_is_driven_round_and_then_rejoins():
    scenario = drawn("....... a..b... .......", "...b... ......a .......")
    simulation = pilots(scenario, outages=[Outage("b", start=0.5, seconds=30)])
    assert drive_until(simulation, scenario.goals, lambda: activities(simulation)[0] == Activity.ARRIVED, 28) < 28
    assert activities(simulation)[1] == Activity.HOLDING
    assert lap(simulation, scenario, 25) < math.inf


def test_a_new_goal_moves_its_robot_at_once_and_pauses_no_other():
    scenario = drawn("a....... ........ ........ b.......", "a....... ........ ........ .......b")
    simulation = pilots(scenario)
    lap(simulation, scenario, 5)
    goals = np.array([[3.0, 2.1], scenario.goals[1]])
    speeds = []
    for _ in range(10):
        simulation.tick(goals)
        speeds.append(np.array(simulation.world.velocities)[:, 0])
    assert speeds[-1][0] > 0
    assert min(speed[1] for speed in speeds) > 0.2


def test_two_robots_that_want_one_place_take_turns():
    scenario = drawn("a..... ...... .b....", "a..... ...... .b....")
    simulation, place = pilots(scenario), [3.3, 0.9]
    goals = np.array([place, place])
    assert drive_until(simulation, goals, lambda: Activity.ARRIVED in activities(simulation), 30) < 30
    first = activities(simulation).index(Activity.ARRIVED)
    goals = np.where(np.arange(2)[:, None] == first, np.nan, goals)  # It is idle now, and must make room.
    assert drive_until(simulation, goals, lambda: activities(simulation)[1 - first] == Activity.ARRIVED, 30) < 30


RING = ("....... a#####. .......", "....... .#####a .......")


def path_of(scenario, prepare=lambda pilot: None):
    simulation, path = pilots(scenario), []
    prepare(simulation.drivers[0])

    def arrived():
        path.append(simulation.world.poses[0, :2].copy())
        return activities(simulation) == [Activity.ARRIVED]

    assert drive_until(simulation, scenario.goals, arrived, 60) < 60
    return np.array(path)


@pytest.mark.parametrize("shut", [0, 1])
def test_one_way_lanes_and_keep_out_areas_are_kept_to(shut):
    box = (1.0, 1.2 * shut, 3.0, 1.2 * shut + 0.6)
    against = replace(drawn(*RING), one_way=((box, math.pi),))
    for path in (path_of(against), path_of(drawn(*RING), lambda pilot: pilot.keep_out([box]))):
        assert path[len(path) // 2, 1] == pytest.approx(1.5 - 1.2 * shut, abs=0.1)


def test_a_robot_keeps_to_a_slow_zones_speed():
    path = path_of(replace(drawn("a....", "....a"), slow_zones=(((1.0, 0.0, 2.0, 0.6), 0.1),)))
    speeds = np.diff(path[:, 0]) / 0.05
    assert speeds[(path[1:, 0] > 1) & (path[1:, 0] < 2)].max() < 0.105 < 0.2 < speeds.max()


def test_a_robot_arrives_within_five_centimetres_and_five_degrees():
    robot = {"name": "a", "model": "burger", "start": [0.5, 0.5], "goal": [1.73, 1.11]}
    scenario = parse_scenario({"world": {"size": [2.5, 2]}, "robots": [robot], "goal_tolerance": 0.05})
    simulation = pilots(scenario)
    simulation.drivers[0].goal_heading = -2.0
    assert drive_until(simulation, scenario.goals, lambda: activities(simulation) == [Activity.ARRIVED], 30) < 30
    assert simulation.world.poses[0, :2] == pytest.approx(scenario.goals[0], abs=0.05)
    assert simulation.world.poses[0, 2] == pytest.approx(-2.0, abs=math.radians(5))


@pytest.mark.parametrize("seed", range(3))
def test_a_robot_keeps_its_margin_from_a_thing_that_it_goes_round(seed):
    robot = {"name": "a", "model": "burger", "start": [0.5, 0.5], "goal": [2.5, 0.5]}
    rehearsal = {"boxes": [[1.0, 0.42, 1.2, 0.8]], "lidar": True}
    scenario = parse_scenario({"world": {"size": [5, 2]}, "robots": [robot], "rehearsal": rehearsal})
    simulation, gaps = pilots(scenario, seed), []

    def arrived():
        gaps.append(simulation.world.props.gaps(simulation.world.poses[:, :2]).min())
        return activities(simulation) == [Activity.ARRIVED]

    assert drive_until(simulation, scenario.goals, arrived, 40) < 40
    assert min(gaps) > 0.05


def test_a_noisy_lidar_does_not_shut_a_lane_beside_a_wall():
    scenario = drawn("a......", "......a", cell=0.4, rehearsal={"lidar": {"noise": 0.03}})
    assert lap(pilots(scenario), scenario, 80) < math.inf
