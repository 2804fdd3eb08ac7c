import json

import pytest

from caql_ros import InputError, load_scenario
from caql_ros.world.scenario import Scenario
from caql_ros.world.scenario_file import builtin_names

GOOD = """\
world:
  size: [5.0, 5.0]
  obstacles: [[1.0, 1.0, 4.0, 4.0]]
robots:
  - {name: robot1, model: burger, start: [0.5, 4.5], goal: [4.5, 4.5]}
  - {name: robot2, model: burger, start: [4.5, 4.5], goal: [0.5, 4.5]}
"""


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "lab.yaml").write_bytes(text.encode(encoding))
    return load_scenario(tmp_path / "lab.yaml")


@pytest.mark.parametrize("name", builtin_names())
def test_a_builtin_survives_plain_json(name):
    scenario = load_scenario(name)
    again = Scenario.from_dict(json.loads(json.dumps(scenario.to_dict())))
    assert (again.digest, again.robots) == (scenario.digest, scenario.robots)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (GOOD.replace("\n", "\r\n"), "utf-8-sig"),
        (GOOD, "utf-16"),
        (GOOD.replace(" ", "\xa0"), "utf-8"),
        (GOOD.replace("0.5", "'0.5'"), "utf-8"),
        (GOOD.replace("0.5", "5e-1").replace("5.0", "5"), "utf-8"),
        (f"---\n# Größe\n{GOOD}\n\n", "utf-8"),
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    assert load(tmp_path, text, encoding).digest == load_scenario("corridor").digest


def test_the_hash_follows_the_walls(tmp_path):
    assert load(tmp_path, GOOD.replace("4.0]]", "3.9]]")).digest != load_scenario("corridor").digest


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("obstacles", "obstacels", "world: unknown key 'obstacels'. Did you mean 'obstacles'"),
        ("goal: [4.5", "gaol: [4.5", r"robots\[0\]: unknown key 'gaol'. Did you mean 'goal'"),
        ("goal: [4.5, 4.5]", "goal: [2, 2]", "robot1's goal .* inside a wall"),
        ("goal: [4.5, 4.5]", "goal: [4.9, 4.5]", "0.100 m from a wall"),
        ("goal: [4.5, 4.5]", "goal: [7, 4.5]", "outside the floor"),
        ("goal: [4.5, 4.5]", "goal: [.nan, 4.5]", "not of type 'number'"),
        ("[[1.0, 1.0, 4.0, 4.0]]", "[[2, 0.3, 3, 5]]", "robot1's goal .* unreachable"),
        ("[[1.0, 1.0, 4.0, 4.0]]", "[[4, 1, 1, 4]]", "each minimum below its maximum"),
        ("start: [4.5, 4.5]", "start: [0.7, 4.5]", "starts of robot1 and robot2 overlap"),
        ("goal: [0.5, 4.5]", "goal: [4.5, 4.3]", "goals of robot1 and robot2 overlap"),
        ("robot2", "robot1", "two robots are named"),
        ("robot2", "'<b>&'", "a ROS name"),
        ("model: burger", "model: Burgr", "Did you mean 'burger'"),
        ("robot2, model: burger", "robot2, model: point", "Use exactly two"),
        ("[5.0, 5.0]", "[5000, 5000]", "the limit is 200 m a side"),
        ("robots:", "world: {}\nrobots:", "line 4: 'world' is given twice"),
        ("  size", "\tsize", "line 2"),
        (GOOD, "image: lab.pgm\nresolution: 0.05", "is a map.*caql init"),
        (GOOD, "", "`world` and `robots`"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"lab.yaml: .*{message}"):
        load(tmp_path, GOOD.replace(old, new))


def test_a_users_model_and_a_patrol(tmp_path):
    text = GOOD.replace("robot2, model: burger", "robot2, model: cart, heading: north, margin: 0.1")
    text = text.replace("goal: [0.5, 4.5]", "stations: [[0.5, 0.5], [4.5, 0.5]], dwell: 2")
    robot = load(tmp_path, text + "models: {cart: {radius: 0.2, max_speed: 0.4, max_turn_rate: 2}}").robots[1]
    assert (robot.clearance, robot.heading) == pytest.approx((0.3, 1.5708), abs=1e-4)
    assert (robot.goal, robot.dwell) == ((0.5, 0.5), 2)
