"""How well teams that `replay` has trained do in the step simulator."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.floor_plans import floor_plan
from caql_ros import evaluate, load_scenario, parse_scenario, train
from caql_ros.world.floor import WAIT
from caql_ros.world.simulator import StepSimulator


def test_robots_that_do_not_coordinate_do_worse():
    team = train(replace(load_scenario("paper_corridor"), abap={"epsilon": 1.0}))
    suboptimal = [evaluate(team, 200, kind).suboptimal.mean() for kind in ("central", "abap", "uncoordinated")]
    assert 0 == suboptimal[0] < suboptimal[1] < suboptimal[2]


@pytest.mark.parametrize("name", ["room", "corridor", "doorway", "give_way", "crossing", "warehouse"])
def test_builtin_teams_get_home(name):
    team = train(load_scenario(name))
    for starts in ("random", "scenario"):
        found = evaluate(team, 100, starts=starts)
        assert found.success.mean() >= 0.99
        assert found.guard_stops.mean() < 0.2


def test_a_generated_floor():
    assert evaluate(train(floor_plan(0, 4, 5.0)), 50).success.mean() >= 0.97


def test_corridor_robots_pass_head_on():
    paths = evaluate(train(load_scenario("corridor")), 50, starts="scenario", trace=True).paths
    assert paths[..., 1].min() > 3.7


def lane(*robots):
    """A one-lane corridor with a bay at x = 1.5."""
    world = {"size": [3, 1.4], "obstacles": [[0, 0.7, 1.15, 1.4], [1.85, 0.7, 3, 1.4]]}
    team = [{"name": f"r{k}", "model": m, "start": [a, 0.35], "goal": [b, 0.35]} for k, (m, a, b) in enumerate(robots)]
    return parse_scenario({"world": world, "robots": team})


def test_a_robot_at_its_goal_steps_aside_for_another_model():
    found = evaluate(train(lane(("burger", 1.5, 1.5), ("turtlebot4", 0.3, 2.7))), 30, starts="scenario", trace=True)
    assert found.success.all()
    assert (found.paths[:, :, 0, 1].max(0) > 0.55).all()


@pytest.mark.parametrize("error", [-0.03, 0.01])
def test_walls_that_are_not_quite_where_the_plan_has_them(error):
    scenario = load_scenario("doorway")
    true = replace(scenario, robots=tuple(replace(robot, margin=robot.margin + error) for robot in scenario.robots))
    found = evaluate(train(scenario), 100, simulator=lambda _, rng: StepSimulator(true, rng))
    assert found.success.mean() >= 0.99


def test_a_robot_that_keeps_missing_a_narrow_door_does_not_give_up_beside_a_teammate():
    world = {"size": [5, 3], "obstacles": [[2.4, 0, 2.5, 1.37], [2.4, 1.74, 2.5, 3]]}
    robots = [
        {"name": "a", "model": "burger", "start": [0.6, 0.6], "goal": [4.3, 2.2]},
        {"name": "b", "model": "burger", "start": [4.3, 0.6], "goal": [0.7, 2.3]},
    ]
    found = evaluate(train(parse_scenario({"world": world, "robots": robots})), 200, starts="scenario")
    assert found.steps.mean() < 1.5 * found.solo.mean()


def test_a_team_of_one():
    assert evaluate(train(lane(("waffle_pi", 0.35, 2.6))), 30).success.all()


def test_new_goals_need_no_new_experience():
    team = train(load_scenario("doorway"))
    team.aim([[0.5, 0.5], [0.5, 2.1]])
    paths = evaluate(team, 30, trace=True).paths
    assert np.abs(paths[-1] - [[0.5, 0.5], [0.5, 2.1]]).max() <= 0.2


def test_a_dropped_robot_is_driven_round():
    text = load_scenario("corridor")
    scenario = replace(text, robots=tuple(replace(robot, margin=0.12) for robot in text.robots))
    team, world = train(scenario), StepSimulator(scenario, np.random.default_rng(0))
    positions = np.array([[[0.5, 4.5], [2.5, 4.5]]])
    team.aim([[4.5, 4.5], [2.5, 4.5]], np.array([True, False]))
    for _ in range(90):
        moves = team.act(positions)
        outcome = world.step(positions, moves)
        positions = outcome.after
        assert (moves[0, 1], outcome.crashed[0]) == (WAIT, False)
    assert scenario.at_goal(positions)[0, 0]


def test_act_refuses_the_wrong_shape():
    with pytest.raises(ValueError, match=r"\(episodes, 2, 2\)"):
        train(load_scenario("paper_room"), 0).act(np.zeros((2, 2)))
