"""The faults that must stop the bases, dealt to two robots at full speed."""

import signal
import time
from contextlib import contextmanager

import rclpy
from std_srvs.srv import SetBool

from caql_ros.ros.node import visitor
from stand_in.lab import WORKSTATION, Lab

FAULTS = (
    "agent killed",
    "guard killed",
    "standby killed",
    "pose silent",
    "disarmed",
    "hub killed",
    "Ctrl-C",
    "Ctrl-C aboard",
)


def lanes(length, ros=({}, {}), models=("burger", "burger")):
    """Two robots side by side, whose long moves leave no doubt about what stopped them."""
    robots = [
        {"name": name, "model": model, "start": [0.5, y], "goal": [length - 0.5, y], "step": [0.9, 1.0], "ros": keys}
        for name, y, model, keys in zip("ab", (0.5, 1.5), models, ros, strict=True)
    ]
    return {"world": {"size": [length, 2.0]}, "robots": robots}


@contextmanager
def under_way(folder, length):
    """An armed, mixed team: a Burger on Jazzy under Y-up motion capture, and a TurtleBot 4 on Humble on odometry."""
    ros = ({"localization": "mocap", "mocap_up": "y"}, {"odometry_budget": length})
    with Lab(folder, lanes(length, ros, ("burger", "turtlebot4"))) as lab, visitor("operator") as node:
        lab.start([{"sensors": ["mocap", "scan", "battery"], "y_up": True}, {"stamped": False}])
        lab.wait(lambda: "ready for `caql arm`" in lab.log())
        assert not lab.truth["driven"].any() and not lab.truth["zero_at"].any()
        lab.arm()
        yield lab, node


def stop_time(lab, node, fault):
    """Deal one fault and recover from it. Returns the seconds until both bases had zero, and the metres they went."""
    truth, aboard = lab.truth, lab.processes["b"]
    client = node.create_client(SetBool, "/team/arm")
    lab.wait(client.service_is_ready)
    if fault in ("agent killed", "guard killed", "standby killed"):
        aboard.send_signal(signal.SIGSTOP)  # So that it is not the restarted node that stops the base.
        victim = lab.nodes("b")[fault.split()[0]]
    elif fault == "hub killed":
        victim = lab.nodes(WORKSTATION)["hub"]
    lab.wait(lambda: (truth["command"][:, 0] > 0.19).all())
    began, driven = time.monotonic(), truth["driven"].copy()
    if fault == "pose silent":
        truth["silent"][0] = "mocap"
    elif fault == "disarmed":
        rclpy.spin_until_future_complete(node, client.call_async(SetBool.Request(data=False)), timeout_sec=10)
    elif fault == "caql stop":
        lab.caql("stop", "--timeout", 60).check_returncode()
    elif fault.startswith("Ctrl-C"):
        lab.processes["a" if fault.endswith("aboard") else WORKSTATION].send_signal(signal.SIGINT)
    else:
        victim.kill()
    lab.wait(lab.at_rest)
    result = truth["zero_at"] - began, truth["driven"] - driven

    node.destroy_client(client)
    truth["silent"][0] = ""
    aboard.send_signal(signal.SIGCONT)
    if fault == "Ctrl-C aboard":
        assert lab.processes["a"].wait() == 0, lab.logs()
        lab.start_robot("a", *lab.processes["a"].args[-4:])
    elif fault in ("hub killed", "Ctrl-C"):
        assert lab.finish()[0] == (fault == "hub killed"), lab.logs()
        lab.start_run("--laps", 0)
        lab.arm("--not-moved")
    drive_on(lab, node)
    return result


def drive_on(lab, node):
    """Arm until both move. A slow restart outlasts the hold, and then the team must be armed once more."""
    client = node.create_client(SetBool, "/team/arm")

    def moving():
        if client.wait_for_service(0.1):
            rclpy.spin_until_future_complete(node, client.call_async(SetBool.Request(data=True)), timeout_sec=1)
        return (lab.truth["command"][:, 0] > 0).all()

    lab.wait(moving, pause=0.2)
    node.destroy_client(client)
