import json
import math

import pytest
import yaml

from caql_ros import InputError, load_scenario, starter_scenario
from caql_ros.world.scenario import Place, Scenario
from caql_ros.world.scenario_file import parse_scenario

LAB = """\
world: {size: [6, 4], obstacles: [[2.9, 0, 3.1, 3.5]]}
moves: 8
places: {kitchen: [1, 3], front desk: [5, 1, north], 101: [5, 3, 180]}
one_way: [{box: [0, 0, 2, 1], heading: west}]
slow_zones: [{box: [2, 3, 4, 4], speed: 0.1}]
robots:
  - {name: ada, model: burger, start: [0.5, 0.5], home: front desk}
  - {name: bo, model: burger, start: [1.5, 0.5], stations: [101, [1, 2]], home: [2, 2, 90]}
  - {name: cy, model: waffle_pi, start: [1.5, 1.5], goal: kitchen}
"""


def test_the_keys_resolve_and_survive_plain_json():
    first = parse_scenario(yaml.safe_load(LAB))
    for lab in (first, Scenario.from_dict(json.loads(json.dumps(first.to_dict())))):
        ada, bo, cy = lab.robots
        assert (lab.moves, lab.digest, lab.robots) == (8, first.digest, first.robots)
        assert lab.place("front desk") == ada.home == Place(5, 1, math.pi / 2, "front desk")
        assert (lab.one_way, lab.slow_zones) == ((((0, 0, 2, 1), math.pi),), (((2, 3, 4, 4), 0.1),))
        assert (ada.idle, ada.goal, bo.idle, cy.idle, cy.goal) == (True, ada.start, False, False, (1, 3))
        assert (bo.stations, bo.place_names) == (((5, 3), (1, 2)), ("101", ""))


def test_a_scenario_without_them_keeps_the_digest_that_its_checkpoints_are_under():
    assert load_scenario("corridor").digest == "5517b44c619b7be1"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("moves: 8", "moves: 6", "4 for N, S, E and W, or 8"),
        ("goal: kitchen", "goal: kitchn", "cy: there is no place 'kitchn'. Did you mean 'kitchen'"),
        ("[5, 1, north]", "[5, 1, up]", "east, north, west, south"),
        ("101: [5, 3, 180]", "101: [5, 3], attic: [3, 1]", "places.attic: no robot can go there.* inside a wall"),
        ("kitchen: [", "'a,b': [0.5, 2], kitchen: [", "a name of up to 40"),
        ("[0, 0, 2, 1]", "[2, 0, 0, 1]", r"one_way\[0\].box: .* each minimum below"),
        ("[2, 3, 4, 4]", "[200, 300, 400, 400]", r"slow_zones\[0\].box is outside the floor"),
        ("speed: 0.1", "speed: 0", "a top speed of at least"),
        ("[2, 2, 90]", "front desk", "the homes of ada and bo overlap"),
        ("goal: kitchen", "goal: kitchen, home: [5, 2]", "cy's home .* unreachable"),
        ("goal: kitchen", "goal: kitchen, stations: [[1, 1], [1, 2]]", "not both"),
    ],
)
def test_a_bad_key_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_scenario(yaml.safe_load(LAB.replace(old, new)))


def test_a_starter_with_places_has_robots_that_wait_for_jobs(tmp_path):
    text = starter_scenario("sample_house", robots=3, places=5, folder=tmp_path)
    house = parse_scenario(yaml.safe_load(text), tmp_path / "house.yaml")
    assert list(house.places) == [f"place{number}" for number in range(1, 6)]
    assert [(robot.idle, robot.home.point) for robot in house.robots] == [(True, r.start) for r in house.robots]
    with pytest.raises(InputError, match="not 3 and 900 places"):
        starter_scenario("sample_house", robots=3, places=900)
