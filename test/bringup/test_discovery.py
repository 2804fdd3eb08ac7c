import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from live_run import environment

from caql_ros import InputError
from caql_ros.bringup.compose import team_plan
from caql_ros.bringup.discovery import isolate
from caql_ros.bringup.fast_dds import REACHED, VARIABLES, variable

# Holds the ports of the first processes, as a large team's other nodes would, and then starts two more.
LATECOMERS = f"""
import socket, time, rclpy
from std_msgs.msg import String
first = 7410 + 250 * 17
sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(2 * {REACHED})]
for k, each in enumerate(sockets):
    each.bind(("127.0.0.1", first + k))
contexts = [rclpy.Context(), rclpy.Context()]
for context in contexts:
    rclpy.init(context=context)
talker, listener = (rclpy.create_node("late", context=context) for context in contexts)
publisher = talker.create_publisher(String, "/hello", 1)
deadline = time.monotonic() + 20
while not listener.count_publishers("/hello") and time.monotonic() < deadline:
    time.sleep(0.02)
print(listener.count_publishers("/hello"))
"""


def test_the_last_processes_of_a_large_team_find_each_other(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_DOMAIN_ID", "17")
    variables = os.environ | isolate(tmp_path, 37)
    result = subprocess.run([sys.executable, "-c", LATECOMERS], env=variables, capture_output=True, check=True)
    assert result.stdout == b"1\n"


@pytest.mark.skipif(os.environ.get("ROS_DISTRO") == "humble" or not variable(), reason="No profile is relied on.")
@pytest.mark.parametrize("readable", [True, False])
def test_a_simulation_starts_only_if_its_profile_keeps_it_to_this_machine(tmp_path, monkeypatch, readable):
    labs_own = tmp_path / "DEFAULT_FASTDDS_PROFILES.xml"
    labs_own.write_text('<profiles><participant profile_name="lab" is_default_profile="true"/></profiles>')
    for name in VARIABLES.values():
        monkeypatch.setenv(name, str(labs_own))
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    plan = team_plan("room", "builtin")
    if not readable:
        Path(plan.environment[variable()]).write_text("<profiles>")
    (preflight,) = plan.begin()
    status = subprocess.run(preflight.argv, env=environment() | plan.environment, cwd=tmp_path).returncode
    assert bool(plan.exited(preflight, status)) == readable
    assert ("has not taken the profile" in str(plan.conclude().error)) != readable


def test_cyclone_has_room_for_a_large_team_and_none_of_the_labs_peers(tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLONEDDS_URI", "file:///lab.xml")
    settings = ElementTree.fromstring(isolate(tmp_path, 40)["CYCLONEDDS_URI"])
    assert int(settings.findtext("Domain/Discovery/MaxAutoParticipantIndex")) > 40


def test_a_middleware_that_cannot_be_isolated_simulates_nothing(monkeypatch):
    monkeypatch.setenv("RMW_IMPLEMENTATION", "rmw_zenoh_cpp")
    with pytest.raises(InputError, match="rmw_zenoh_cpp cannot be kept"):
        team_plan("room", "builtin")
    team_plan("room", "real").conclude()


VISIT = """
import os, sys, rclpy
from std_msgs.msg import String
from caql_ros.ros import local_simulation, node
mark = "simulation" in sys.argv and local_simulation.announce()
if "hub" in sys.argv:
    rclpy.init(context=(context := rclpy.Context()))
    hub = rclpy.create_node("hub", context=context)
    hub.create_publisher(String, "/team/run", 1)
    node.HUB_SEARCH = 60
with node.visitor("visitor") as visitor:
    rclpy.spin_once(visitor, timeout_sec=0)
    print(os.environ["ROS_LOCALHOST_ONLY"])
"""


@pytest.mark.parametrize(("present", "joins"), [([], b"0"), (["simulation"], b"1"), (["simulation", "hub"], b"0")])
def test_on_humble_a_command_joins_a_simulation_unless_it_hears_a_hub(present, joins):
    variables = os.environ | {"ROS_DISTRO": "humble", "ROS_LOCALHOST_ONLY": "0", "ROS_DOMAIN_ID": "18"}
    result = subprocess.run([sys.executable, "-c", VISIT, *present], env=variables, capture_output=True, check=True)
    assert result.stdout.strip() == joins
