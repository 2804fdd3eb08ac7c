import dataclasses
import math

import pytest
from stand_in.bench import ring

from caql_ros.errors import InputError
from caql_ros.files import CONFIG, read_yaml
from caql_ros.sensing.wiring import Wiring, check_wiring, wiring_of


def test_topics_are_under_the_robots_name_unless_absolute_or_turned_off():
    wiring = wiring_of(ring(cmd_vel="cmd_vel_unstamped", mocap="/tracker/one", scan=True, battery=False).robots[0])
    assert (wiring.cmd_vel, wiring.mocap) == ("/robot1/cmd_vel_unstamped", "/tracker/one")
    assert (wiring.scan, wiring.scan_required, wiring.battery) == ("/robot1/scan", True, "")
    assert wiring.localization == "mocap"


def test_headings_are_typed_in_degrees():
    wiring = wiring_of(ring(mocap_origin=[1, 2, 180]).robots[0])
    assert wiring.mocap_origin == pytest.approx((1, 2, math.pi))


def test_the_command_line_overrides_the_scenario():
    assert wiring_of(ring(localization="mocap").robots[0], "amcl").localization == "amcl"


def test_every_key_of_the_schema_is_read():
    keys = read_yaml(CONFIG / "schema" / "ros_robot.yaml")["properties"]
    assert set(keys) <= {field.name for field in dataclasses.fields(Wiring)}


@pytest.mark.parametrize(
    ("ros", "message"),
    [
        ({"localisation": "amcl"}, "Did you mean 'localization'"),
        ({"odom": "my odom"}, "ros.odom: .* a topic name"),
        ({"battery_low": 15}, "ros.battery_low: .* a fraction"),
    ],
)
def test_a_bad_key_is_named(ros, message):
    with pytest.raises(InputError, match=message):
        ring(**ros)


def test_two_robots_cannot_share_a_topic():
    with pytest.raises(InputError, match="/robot2/cmd_vel is both robot1's `cmd_vel` and robot2's `cmd_vel`"):
        check_wiring(ring(cmd_vel="/robot2/cmd_vel"))
