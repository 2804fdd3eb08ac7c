import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from caql_ros import InputError, load_scenario, train
from caql_ros.pettingzoo_env import TeamEnv
from caql_ros.world.scenario_file import builtin_names


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", builtin_names())
def test_pettingzoos_own_checks_pass(name):
    scenario = load_scenario(name)
    parallel_api_test(TeamEnv(scenario, max_steps=30), num_cycles=40)
    parallel_seed_test(lambda: TeamEnv(scenario, max_steps=30))


def play(name):
    env = TeamEnv(name, starts="scenario")
    team, (seen, _), rewards = train(env.scenario, 1000), env.reset(seed=0), []
    while env.agents:
        assert env.observation_space("robot2").contains(seen["robot2"])
        moves = team.act(seen["robot1"][None])[0]
        seen, reward, terminated, truncated, _ = env.step(dict(zip(env.agents, moves, strict=True)))
        rewards.append(reward["robot1"])
    return np.array(rewards), terminated["robot1"], truncated["robot1"]


def test_discs_terminate_at_home():
    rewards, terminated, truncated = play("room")
    assert (terminated, truncated, rewards[-1]) == (True, False, 0)
    assert 15 < len(rewards) < 40


def test_points_restart_until_truncated():
    rewards, terminated, truncated = play("paper_room")
    assert (terminated, truncated, len(rewards)) == (False, True, 100)
    assert 5 < (rewards == 20).sum() < 20


def test_a_point_cannot_wait():
    env = TeamEnv("paper_room")
    env.reset()
    with pytest.raises(InputError, match="robot2: give a move from 0 to 3"):
        env.step({"robot1": 0, "robot2": 4})
