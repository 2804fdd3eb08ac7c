import os
import subprocess
import sys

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
