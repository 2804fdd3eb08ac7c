"""The faults that must stop the bases, dealt to two robots at full speed."""

import signal
import time
from contextlib import contextmanager

import rclpy
from std_srvs.srv import SetBool

from caql_ros.ros.node import visitor
from stand_in.lab import WORKSTATION, Lab

# Each fault, and the robots that must stop for it.
FAULTS = {
    "agent killed": [1],
    "guard killed": [1],
    "standby killed": [1],
    "pose silent": [0],
    "disarmed": [0, 1],
    "hub killed": [0, 1],
    "Ctrl-C": [0, 1],
    "Ctrl-C aboard": [0],
}


def lanes(length, ros=({}, {}), models=("burger", "burger")):
    """Two robots side by side, whose straight runs leave no doubt about what stopped them."""
    robots = [
        {"name": name, "model": model, "start": [0.5, y], "goal": [length - 0.5, y], "ros": keys}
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
    """Deal one fault and recover from it. Returns, for the bases that must stop, the seconds until each had zero
    and the metres that it went. Any other must drive on.
    """
    truth, aboard, stopping = lab.truth, lab.processes["b"], FAULTS.get(fault, [0, 1])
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
    lab.wait(lambda: (truth["zero_at"][stopping] > began).all() or not truth["command"][stopping].any())
    result = (truth["zero_at"] - began)[stopping], (truth["driven"] - driven)[stopping]
    if len(stopping) == 1:
        lab.wait_to_drive(0.1, robots=1 - stopping[0])
        assert not truth["command"][stopping].any()

    node.destroy_client(client)
    truth["silent"][0] = ""
    aboard.send_signal(signal.SIGCONT)
    if fault == "Ctrl-C aboard":
        assert lab.processes["a"].wait() == 0, lab.logs()
        lab.start_robot("a")
    elif fault == "Ctrl-C":
        assert lab.finish()[0] == 0, lab.logs()
        lab.start_run("--laps", 0)
        lab.arm("--not-moved")
    elif fault in ("disarmed", "caql stop"):
        drive_on(lab, node)
    lab.wait_to_drive(0.02)  # After any other fault, with no word from the operator.
    return result


def drive_on(lab, node):
    """Arm until both move."""
    client = node.create_client(SetBool, "/team/arm")

    def moving():
        if client.wait_for_service(0.1):
            rclpy.spin_until_future_complete(node, client.call_async(SetBool.Request(data=True)), timeout_sec=1)
        return (lab.truth["command"][:, 0] > 0).all()

    lab.wait(moving, pause=0.2)
    node.destroy_client(client)
