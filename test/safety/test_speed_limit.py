"""The guard's invariant, and that it leaves room to drive."""

import numpy as np
import pytest
from rogues import ROGUES, Floor, Link, charges, rams_teammate, stands

from caql_ros.world.scenario_file import parse_scenario

MODELS = ("burger", "waffle_pi", "turtlebot4")
LINKS = {
    "exact": Link(delay=0),
    "noisy": Link(noise=0.02),
    "biased": Link(bias=0.02),
    "irregular": Link(noise=0.01, calls=0.5),
    "lossy": Link(noise=0.03, delay=0.25, loss=0.2),
    "repeating": Link(noise=0.03, delay=0.25, loss=0.2, repeats=True),
}


def team(size, robots, obstacles=()):
    robots = [
        {"name": f"r{k}", "model": str(model), "start": [x, y], "heading": float(degrees)}
        for k, (model, x, y, degrees) in enumerate(robots)
    ]
    return parse_scenario({"world": {"size": size, "obstacles": list(obstacles)}, "robots": robots})


def brawl(link, seed, bouts=8):
    """Three robots of any models round a pillar. Each changes its way of misbehaving, and some fall silent."""
    rng = np.random.default_rng(seed)
    corners = [(0.5, 0.5), (1.5, 0.5), (0.5, 1.5)]
    robots = [(rng.choice(MODELS), x, y, rng.uniform(-180, 180)) for x, y in corners]
    floor = Floor(team([2.2, 2.2], robots, [[1.4, 1.4, 1.5, 1.5]]), link, rng)
    for _ in range(bouts):
        agents = rng.choice(ROGUES, 3)
        floor.drive(agents, rng.uniform(0.5, 3))
        floor.silent = [k for k in range(3) if rng.random() < 0.15]
        floor.drive(agents, rng.uniform(0.5, 3))
        floor.silent = []
    return floor


def joust(link, seed, silent):
    """Two robots charge at each other from the first tick. One may fall silent as they close."""
    rng = np.random.default_rng(seed)
    robots = [(rng.choice(MODELS), 0.5, 0.6, 0), (rng.choice(MODELS), 2.0, rng.uniform(0.4, 0.8), 180)]
    floor = Floor(team([2.5, 1.2], robots), link, rng)
    floor.drive([rams_teammate] * 2, rng.uniform(0.8, 2.2))
    floor.silent = silent
    floor.drive([rams_teammate] * 2, 3)
    return floor


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("seed", range(4))
def test_agents_that_command_anything_never_touch(link, seed):
    assert 0 < brawl(LINKS[link], seed).gap < 0.12


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("silent", [[], [1]])
def test_robots_that_charge_at_each_other_stop_short(link, silent):
    assert min(joust(LINKS[link], seed, silent).gap for seed in range(5)) > 0


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("model", MODELS)
def test_a_robot_that_is_cut_off_as_it_charges_at_a_wall_stops_short(link, model):
    scenario = team([1.2, 1], [(model, 0.4, 0.5, 0)])
    for seed, seconds in enumerate([1.0, 1.3, 1.6, 2.0, 2.5, 4.0]):
        floor = Floor(scenario, LINKS[link], np.random.default_rng(seed))
        floor.drive([charges], seconds)
        floor.silent = [0]
        floor.drive([charges], 1.5)
        assert floor.gap > 0


def keeps_to(y, direction):
    return lambda floor, k: floor.towards(k, complex(0.3 * direction, y - floor.poses[k, 1]))


def share_of_top_speed(scenario, agents, link, seconds=10):
    floor = Floor(scenario, link, np.random.default_rng(0))
    floor.drive([stands] * len(agents), 1)
    floor.drive(agents, seconds)
    assert floor.gap > 0
    return np.abs(floor.poses[:, 0] - scenario.starts[:, 0]).min() / (0.21 * (seconds - 0.1))


@pytest.mark.parametrize("link", [Link(noise=0.01, delay=0.1), LINKS["noisy"]])
class TestRoomToDrive:
    def test_robots_pass_at_full_speed_in_lanes(self, link):
        scenario = team([3, 0.8], [("burger", 0.4, 0.2, 0), ("burger", 2.6, 0.6, 180)])
        assert share_of_top_speed(scenario, [keeps_to(0.2, 1), keeps_to(0.6, -1)], link) > 0.98

    def test_a_robot_follows_a_lane_behind(self, link):
        scenario = team([4, 0.8], [("burger", 0.4, 0.4, 0), ("burger", 0.8, 0.4, 0)])
        assert share_of_top_speed(scenario, [keeps_to(0.4, 1)] * 2, link) > 0.96

    def test_a_robot_passes_the_narrowest_door(self, link):
        scenario = team([3, 1], [("burger", 0.4, 0.5, 0)], [[1.4, 0, 1.5, 0.325], [1.4, 0.675, 1.5, 1]])
        assert share_of_top_speed(scenario, [keeps_to(0.5, 1)], link) > 0.9


def test_a_robot_that_is_too_near_can_leave():
    floor = joust(LINKS["noisy"], 0, [])
    before = abs(floor.to_teammate(0))
    floor.drive([lambda floor, k: floor.towards(k, -1), stands], 4)
    assert abs(floor.to_teammate(0)) > before + 0.3
    assert floor.gap > 0
