"""Each test also plays the same episodes with its part turned off, and that team must miss the mark."""

from dataclasses import replace

import numpy as np
import pytest
from stand_in.lessons import Limping, wander

from caql_ros import evaluate, load_scenario, train
from caql_ros.world.floor import N, S, W
from caql_ros.world.simulator import StepSimulator


@pytest.mark.parametrize(
    ("name", "partition", "least_return", "most_crashes"),
    [
        ("paper_room", "hard", 38.9, 0.07),
        ("paper_room", "soft", 38.7, 0.07),
        ("paper_corridor", "hard", 36.6, 0.11),
        ("paper_corridor", "soft", 36.6, 0.12),
    ],
)
def test_the_papers_tasks_from_1000_steps(name, partition, least_return, most_crashes):
    scenario = replace(load_scenario(name), learning={"partition": partition})

    def good(steps):
        found = evaluate(train(scenario, steps), 3000, "central")
        return found.returns.mean() > least_return and found.crashes.mean() < most_crashes

    assert good(1000)
    assert not good(0)


def test_one_random_walk_teaches_how_far_a_move_goes():
    room = load_scenario("paper_room")
    striding = replace(room, robots=tuple(replace(robot, step=(0.4, 0.6)) for robot in room.robots))
    teams = train(striding, experience=wander(striding, 2000, seed=0)), train(striding, 0)
    learned, unlearned = (evaluate(team, 300, "central") for team in teams)
    assert learned.crashes.mean() < 0.1 < 0.5 < unlearned.crashes.mean()
    assert learned.returns.mean() > unlearned.returns.mean() + 2


def test_a_trained_team_learns_that_its_robots_limp():
    scenario = load_scenario("paper_corridor")
    team = train(scenario, 1000)
    before = evaluate(team, 1000, "central", simulator=Limping)
    team.observe(wander(scenario, 10_000, 0, Limping, episodes=100))
    team.refit()
    after = evaluate(team, 1000, "central", simulator=Limping)
    assert after.crashes.mean() < before.crashes.mean() / 2
    assert after.returns.mean() > before.returns.mean() + 1


def crashes_beside_a_habit(coordinator, side):
    """Crashes a pass, after 40 for practice. Robot 2 comes head on, takes the wall on `side`, and never gives way."""
    scenario = replace(load_scenario("paper_corridor"), abap={"epsilon": 0.5})
    agent, world = train(scenario, 1000).agents[0], StepSimulator(scenario, np.random.default_rng(0))
    agent.use(coordinator)
    wall, crashes = {N: 1.0, S: 0.9}[side], np.zeros((8, 20))
    for passes in crashes:
        positions = np.array([[0.35, 0.95], [0.65, 0.95]]) + world.rng.uniform(-0.02, 0.02, (len(passes), 2, 2))
        for _ in range(6):
            moves = np.c_[agent.decide(positions).move, np.where(np.isclose(positions[:, 1, 1], wall), W, side)]
            agent.remember(positions, moves)
            outcome = world.step(positions, moves)
            positions = outcome.after
            passes += outcome.crashed
    return crashes[2:].mean()


def test_abap_passes_a_teammate_with_either_habit_and_argmax_with_only_one():
    abap, argmax = (max(crashes_beside_a_habit(name, side) for side in (N, S)) for name in ("abap", "central"))
    assert abap < 0.1 < 0.5 < argmax
