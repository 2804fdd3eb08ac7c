from dataclasses import replace

import numpy as np
import pytest

from caql_ros import load_scenario, parse_scenario
from caql_ros.learning.observation import local_observation
from caql_ros.world.floor import Floor
from caql_ros.world.simulator import StepSimulator

PLACES = {"a": ([1, 0.5], [1, 4.5]), "b": ([2, 0.5], [2.3, 0.5]), "c": ([1, 1.1], [4, 1.1]), "far": ([4, 4], [3, 3])}
ROBOTS = [{"name": name, "model": "burger", "start": start, "goal": goal} for name, (start, goal) in PLACES.items()]
SCENARIO = parse_scenario({"world": {"size": [5, 5]}, "robots": ROBOTS})


def first_robot(positions=SCENARIO.starts, goals=SCENARIO.goals, scenario=SCENARIO):
    return local_observation(scenario, positions, goals, 0)


def test_the_layout_on_a_case_worked_by_hand():
    goal, free, patch, teammates = np.split(first_robot(), [3, 7, 56])
    assert goal == pytest.approx([0, 1, 4 / 5.5])
    assert 1.5 * free == pytest.approx([1.5, 0.5 - 0.174, 1.5, 1 - 0.174])
    assert patch.reshape(7, 7).tolist() == [[0] * 7] * 3 + [[0, 0, 1, 1, 1, 1, 1]] * 4
    assert teammates == pytest.approx([1, 0, 0.4, 1, 0, 1, 1 / 1.5, 0, 0.2, 0] + [0] * 10)


@pytest.mark.parametrize("elsewhere", [[2.6, 0.5], [np.nan, np.nan]])
def test_a_teammate_out_of_sight_or_lost_leaves_no_trace(elsewhere):
    assert np.array_equal(first_robot(np.vstack([SCENARIO.starts[:3], elsewhere])), first_robot())


def test_a_turned_floor_looks_the_same():
    floor = Floor(SCENARIO.floor.bounds, SCENARIO.floor.obstacles, yaw=0.7)
    turned = first_robot(floor.to_map(SCENARIO.starts), floor.to_map(SCENARIO.goals), replace(SCENARIO, floor=floor))
    assert turned == pytest.approx(first_robot(), abs=1e-6)


@pytest.mark.parametrize("name", ["warehouse", "paper_corridor"])
def test_a_batch_gives_what_each_robot_sees_alone(name):
    scenario = load_scenario(name)
    positions = StepSimulator(scenario, np.random.default_rng(0)).random_starts(5)
    seen = local_observation(scenario, positions, scenario.goals)
    for episode, robot in np.ndindex(*seen.shape[:2]):
        assert np.array_equal(
            seen[episode, robot], local_observation(scenario, positions[episode], scenario.goals, robot)
        )
