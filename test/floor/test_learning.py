from stand_in import checkpoints, lessons

from caql_ros.team.training import train
from caql_ros.world.scenario_file import load_scenario


def test_one_random_walk_is_enough_to_cross_the_room():
    room = load_scenario("room")
    assert lessons.success_from(room, lessons.wander(room, 2000, seed=0), episodes=200) >= 0.99


def test_a_trained_team_learns_that_its_robots_limp():
    _, learned, true = lessons.limping_teams(load_scenario("room"), episodes=200, seed=0)
    assert learned.steps.mean() <= 1.05 * true.steps.mean()


def test_a_checkpoint_outlives_a_kill_in_mid_write(tmp_path):
    assert checkpoints.kill_while_writing(train(load_scenario("room"), 1000), tmp_path / "robot1.npz", kills=8)
