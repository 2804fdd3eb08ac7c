import os
import signal
import time
from contextlib import suppress

import psutil
import pytest
import rclpy
from live_run import alive
from stand_in.faults import drive_on, lanes
from stand_in.lab import Lab
from std_srvs.srv import SetBool

from caql_ros.ros.node import visitor

SIGNALS = (signal.SIGSTOP, signal.SIGTSTP, signal.SIGQUIT, signal.SIGHUP, signal.SIGKILL)
PARTS = ("launcher", "guard", "standby", "agent")
EVERY = [(part, group, number) for part in PARTS for group in (False, True) for number in SIGNALS]
TERMINAL = [("launcher", True, number) for number in (signal.SIGTSTP, signal.SIGKILL)]


def deal(lab, node, launcher, part, group, number):
    """Signal robot a at full speed. Returns the seconds until its base had zero, or None if its guard drove on."""
    truth, parent = lab.truth, psutil.Process(lab.processes["a"].pid)
    drive_on(lab, node)
    lab.wait(lambda: truth["command"][0, 0] > 0.19)
    nodes = lab.nodes("a") | {"launcher": parent}
    began = time.monotonic()
    os.kill(-os.getpgid(nodes[part].pid) if group else nodes[part].pid, number)

    def guarded():
        with suppress(psutil.NoSuchProcess):
            return time.monotonic() > began + 0.6 and nodes["guard"].status() in ("running", "sleeping")

    lab.wait(lambda: not truth["command"][0].any() or truth["zero_at"][0] > began or guarded())
    seconds = truth["zero_at"][0] - began if truth["zero_at"][0] > began else None
    if seconds is None and not truth["command"][0].any():
        seconds = 0.0  # It had stopped for another reason just before the signal.
    if seconds is None:  # The guard is live if it still obeys.
        client = node.create_client(SetBool, "/team/arm")
        lab.wait(client.service_is_ready)
        rclpy.spin_until_future_complete(node, client.call_async(SetBool.Request(data=False)), timeout_sec=10)
        node.destroy_client(client)
        lab.wait(lab.at_rest)
    if number in (signal.SIGSTOP, signal.SIGTSTP):
        for each in nodes.values():
            each.resume()
    elif part == "launcher" or (group and launcher == "launch" and part != "standby"):
        lab.processes["a"].wait()
        lab.wait(lambda: not any(alive(each.pid) for each in nodes.values()))
        assert not truth["command"][0].any()
        lab.start_robot("a", launcher=launcher)
    return seconds


@pytest.mark.parametrize("launcher", ["caql", "launch"])
@pytest.mark.parametrize("cases", [TERMINAL, pytest.param(EVERY, marks=pytest.mark.soak)], ids=["terminal", "every"])
def test_no_signal_aboard_leaves_the_base_driving_unguarded(tmp_path, launcher, cases):
    if launcher == "launch":
        pytest.importorskip("launch_ros")
    with Lab(tmp_path, lanes(60.0, [{"localization": "mocap"}] * 2)) as lab, visitor("operator") as node:
        lab.start_run("--laps", 0)
        for index, name in enumerate("ab"):
            lab.start_robot(name, launcher=launcher if name == "a" else "caql")
            lab.start_base(index, sensors=["mocap", "scan"])
        drive_on(lab, node)
        for each in lab.nodes("a").values():  # A process suspended with a lock in shared memory would block the rest.
            assert not [
                part.path
                for part in each.memory_maps()
                if part.path.startswith("/dev/shm/fast") and "port" in part.path
            ]
        for part, group, number in cases:
            seconds = deal(lab, node, launcher, part, group, number)
            print(launcher, part, "group" if group else "process", number.name, seconds and round(seconds, 2))
        drive_on(lab, node)
        os.killpg(lab.processes["a"].pid, signal.SIGINT)
        assert lab.processes["a"].wait(15) == 0, lab.logs()  # Launch would send its own SIGTERM after 20 s.
        lab.wait(lambda: not lab.truth["command"][0].any())
        assert lab.contacts == 0
