import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from caql_ros import InputError
from caql_ros.bringup.compose import team_plan
from caql_ros.bringup.discovery import REACHED, isolate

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
    environment = os.environ | isolate(tmp_path, 37)
    result = subprocess.run([sys.executable, "-c", LATECOMERS], env=environment, capture_output=True, check=True)
    assert result.stdout == b"1\n"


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
    environment = os.environ | {"ROS_DISTRO": "humble", "ROS_LOCALHOST_ONLY": "0", "ROS_DOMAIN_ID": "18"}
    result = subprocess.run([sys.executable, "-c", VISIT, *present], env=environment, capture_output=True, check=True)
    assert result.stdout.strip() == joins
