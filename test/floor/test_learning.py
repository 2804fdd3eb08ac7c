from stand_in import checkpoints

from caql_ros.team.training import train
from caql_ros.world.scenario_file import load_scenario


def test_a_checkpoint_outlives_a_kill_in_mid_write(tmp_path):
    assert checkpoints.kill_while_writing(train(load_scenario("room"), 1000), tmp_path / "robot1.npz", kills=8)
