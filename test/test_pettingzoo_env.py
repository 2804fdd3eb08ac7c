import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test
from scipy.spatial.distance import pdist

from caql_ros import InputError, load_scenario, palette, parse_scenario, train
from caql_ros.pettingzoo_env import TeamEnv
from caql_ros.world.floor import E, N, S, W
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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["paper_corridor", "crossing"])
@pytest.mark.parametrize("observation", ["state", "local"])
@pytest.mark.parametrize(("goals", "reward"), [("episode", "team"), ("endless", "own")])
def test_pettingzoos_own_checks_pass_in_every_form(name, observation, goals, reward):
    scenario = load_scenario(name)

    def make():
        return TeamEnv(scenario, 30, observation=observation, goals=goals, reward=reward)

    parallel_api_test(make(), num_cycles=40)
    parallel_seed_test(make)
    env = make()
    for seen, *_ in random_steps(env):
        assert all(env.observation_space(name).contains(own) for name, own in seen.items())
        assert env.state_space.contains(env.state())


def random_steps(env):
    rng = np.random.default_rng(0)
    env.reset(seed=0)
    while env.agents:
        yield env.step({name: rng.integers(env.scenario.n_moves) for name in env.agents})


def head_on(**choices):
    """`a` and `b` face each other too near to go on, and `c` is a step from its goal."""
    places = {"a": ([1, 1], [3, 1]), "b": ([1.4, 1], [0.5, 1]), "c": ([1, 3], [1.25, 3])}
    robots = [{"name": name, "model": "burger", "start": s, "goal": g} for name, (s, g) in places.items()]
    env = TeamEnv(parse_scenario({"world": {"size": [4, 4]}, "robots": robots}), starts="scenario", **choices)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize(("reward", "expected"), [("team", [-11, -11, -11]), ("own", [-11, -11, 0])])
def test_only_the_robots_that_were_stopped_pay_for_it_when_rewards_are_their_own(reward, expected):
    _, rewards, _, _, infos = head_on(reward=reward).step({"a": E, "b": W, "c": E})
    assert list(rewards.values()) == expected
    assert [info["at_goal"] for info in infos.values()] == [False, False, True]


def towards_goal(seen):
    x, y = seen[:2]
    return (E if x > 0 else W) if abs(x) > abs(y) else (N if y > 0 else S)


def test_each_episode_has_goals_of_its_own_and_ends_at_them():
    env, goals = TeamEnv("room", observation="local", goals="episode", robots=1), []
    for seed in (0, None, None, 0):
        seen, _ = env.reset(seed)
        goals.append(tuple(env.goals[0]))
        while env.agents:
            seen, _, terminated, *_ = env.step({"robot1": towards_goal(seen["robot1"])})
        assert terminated["robot1"]
        assert np.abs(env.state()[0, :2] - goals[-1]).max() <= 0.2
    assert len(set(goals)) == 3 and goals[0] == goals[-1]


@pytest.mark.parametrize("reward", ["own", "team"])
def test_endless_goals_change_on_arrival_and_only_then(reward):
    env, arrivals = TeamEnv("room", 150, observation="local", goals="endless", reward=reward), 0
    (seen, _), rng = env.reset(seed=1), np.random.default_rng(0)
    while env.agents:
        before = env.goals
        moves = {name: rng.integers(4) if rng.random() < 0.3 else towards_goal(own) for name, own in seen.items()}
        seen, rewards, terminated, _, infos = env.step(moves)
        arrived, cut = (np.array([info[key] for info in infos.values()]) for key in ("at_goal", "cut"))
        assert ((env.goals != before).any(1) == arrived).all()
        assert not env.scenario.at_goal(env.state()[:, :2], env.goals).any()
        own = 20 * arrived - 10 * cut
        assert list(rewards.values()) == (own.tolist() if reward == "own" else [own.sum()] * 2)
        assert not any(terminated.values())
        arrivals += arrived.sum()
    assert arrivals >= 4


def test_a_hundred_robots_keep_apart_and_so_do_their_goals():
    spots = [[0.5 + k % 10, 0.5 + k // 10] for k in range(100)]
    robots = [{"name": f"r{k}", "model": "burger", "start": spots[k], "goal": spots[k - 1]} for k in range(100)]
    listed = parse_scenario({"world": {"size": [10, 10]}, "robots": robots})
    env = TeamEnv(listed, 10, observation="local", goals="endless", robots=100)
    for seen, *_ in random_steps(env):
        assert len(seen) == 100
        assert min(pdist(env.state()[:, :2]).min(), pdist(env.goals).min()) > 2 * listed.clearances[0] - 1e-6
    assert env.observation_space("robot100") == TeamEnv("room", observation="local").observation_space("robot1")


def test_a_frame_shows_each_robot_where_it_is():
    env = head_on(render_mode="rgb_array")
    env.step({"a": N, "b": S, "c": W})
    frame = env.render()
    assert (frame.shape, frame.dtype) == ((800, 800, 3), np.uint8)
    for robot, (x, y) in enumerate(env.state()):
        pixel = frame[int((4.1 - y) / 4.2 * 800), int((x + 0.1) / 4.2 * 800)]
        assert pixel / 255 == pytest.approx(palette.colour(robot))
    assert frame[400, 3] / 255 == pytest.approx(palette.WALL, abs=0.01)


@pytest.mark.parametrize(
    ("name", "choices", "message"),
    [
        ("room", {"goals": "endles"}, "unknown goals"),
        ("room", {"robots": 101}, "from 1 to 100"),
        ("paper_room", {"robots": 3}, "twos"),
        ("doorway", {"robots": 100}, "too crowded"),
        ("room", {"observation": "local", "sight": 0}, "sight above 0"),
    ],
)
def test_a_bad_choice_is_named(name, choices, message):
    with pytest.raises(InputError, match=message):
        TeamEnv(name, **choices)
