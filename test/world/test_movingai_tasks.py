import numpy as np
import pytest

from caql_ros import InputError, load_scenario, starter_scenario

SCEN = "version 1\n0\tmaps/my bay.map\t4\t3\t0\t0\t3\t2\t5\n1\tmaps/my bay.map\t4\t3\t3\t1\t0\t0\t3.41421356\n"


def start(folder, scen=SCEN, robots=None, name="my bay.map", **options):
    (folder / name).write_text("type octile\nheight 3\nwidth 4\nmap\n....\n.@..\n@...\n")
    (folder / "bay.scen").write_bytes(scen.encode())
    text = starter_scenario(folder / "bay.scen", robots, cell=0.625, folder=folder, **options)
    (folder / "bay.yaml").write_text(text)
    return load_scenario(folder / "bay.yaml")


@pytest.mark.parametrize("scen", [SCEN, "\ufeff" + SCEN.replace("\n", " \r\n\r\n"), SCEN.replace("\t", "  ")])
def test_rows_count_from_the_top_and_robots_stand_at_the_centres(tmp_path, scen):
    scenario = start(tmp_path, scen)
    assert scenario.starts / 0.625 == pytest.approx(np.array([[0.5, 2.5], [3.5, 1.5]]))
    assert scenario.goals / 0.625 == pytest.approx(np.array([[3.5, 0.5], [0.5, 2.5]]))


def test_the_first_rows_on_a_map_that_is_elsewhere(tmp_path):
    with pytest.raises(InputError, match="--map"):
        start(tmp_path, name="other.map")
    assert start(tmp_path, robots=1, name="other.map", scen_map=tmp_path / "other.map").starts[:, 0].tolist() == [
        0.3125
    ]


@pytest.mark.parametrize(
    ("scen", "robots", "cause"),
    [
        (SCEN, 3, "for 2 robots, not 3"),
        (SCEN * 100, None, "over the limit"),
        (SCEN.replace("\t3\t1\t", "\t0\t2\t"), 2, "line 3: column 0, row 2 is not free"),
        (SCEN.replace("\t3\t1\t", "\t9\t1\t"), 2, "line 3: column 9"),
        (SCEN.replace("\t4\t3\t", "\t5\t3\t"), 2, "line 2 is for .* 5 x 3"),
        (SCEN.replace("\t5\n", "\n"), 2, "line 2: a MovingAI scenario"),
        (SCEN.replace("\t3\t1\t", "\t0\t0\t"), 2, "starts of robot1 and robot2 overlap"),
    ],
    ids=["few", "many", "wall", "outside", "size", "short", "overlap"],
)
def test_bad_rows_are_named(tmp_path, scen, robots, cause):
    with pytest.raises(InputError, match=cause):
        start(tmp_path, scen, robots)
