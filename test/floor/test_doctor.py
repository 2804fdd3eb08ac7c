import json
import math

from stand_in.faults import lanes
from stand_in.lab import Lab

FIXES = [
    ("a", "cmd_vel", "error", "takes TwistStamped. Remove `cmd_vel_type`"),
    ("a", "pose", "error", "contradicts the floor plan"),
    ("a", "battery", "error", "at 5%. Charge it"),
    ("b", "cmd_vel", "error", "start the base in the namespace b, or set `cmd_vel: /cmd_vel`"),
    ("b", "pose", "error", "`mocap_up: y`"),
    ("b", "battery", "error", "is Odometry. Set `battery` to a BatteryState topic"),
    ("b", "scan", "error", "nothing publishes /b/scan"),
    ("c", "pose", "warning", "1.0 m from its start"),
]


def examine(lab, *options):
    lab.wait(lambda: lab.truth["up"].all())
    result = lab.caql("doctor", lab.file, "--json", *options)
    return result, json.loads(result.stdout)["robots"]


def test_healthy_robots_pass_and_are_not_moved(tmp_path):
    with Lab(tmp_path, lanes(4.0, ({"localization": "amcl"}, {}), ("waffle_pi", "turtlebot4"))) as lab:
        lab.start_base(0, sensors=["odom", "amcl", "scan", "battery"])
        lab.start_base(1, stamped=False)
        result, robots = examine(lab, "--timeout", 60)
        assert not lab.truth["driven"].any()
    assert result.returncode == 0, robots
    assert {check["level"] for robot in robots.values() for check in robot.values()} == {"ok"}
    assert robots["a"]["cmd_vel"]["text"] == "/a/cmd_vel takes TwistStamped"
    assert robots["b"]["cmd_vel"]["text"] == "/b/cmd_vel takes Twist"
    assert "Odometry, best effort" in robots["b"]["odom"]["text"]
    assert robots["a"]["pose"]["text"] == "(0.50, 0.50) facing 0° by amcl; the scan fits the floor plan"
    assert robots["a"]["battery"]["text"].startswith("80%") and robots["b"]["battery"]["text"].startswith("80%")


def test_each_fault_comes_with_its_fix(tmp_path):
    content = lanes(4.0, ({"cmd_vel_type": "Twist"}, {"localization": "mocap", "battery": "/odom"}))
    content["robots"] += [content["robots"][0] | {"name": "c", "start": [1.5, 0.5], "goal": [2.5, 0.5]}]
    content["robots"][2]["ros"] = {"localization": "mocap", "scan": False}
    with Lab(tmp_path, content) as lab:
        lab.truth["carry"][2] = (1, 0, 0)
        lab.start_base(2, sensors=["mocap"])
        lab.truth["carry"][0], lab.truth["battery"] = (0, 0, math.pi), 0.05
        lab.start_base(0)
        lab.start_base(1, namespaced=False, sensors=["mocap", "odom"], y_up=True)
        for seconds in (6, 30):  # Discovery takes longer on a loaded machine.
            result, robots = examine(lab, "--timeout", seconds)
            found = [(robots[name][subject], level, fix) for name, subject, level, fix in FIXES]
            missed = [check for check, level, fix in found if check["level"] != level or fix not in check["text"]]
            if not missed:
                break
    assert missed == []
    assert result.returncode == 1 and result.stderr.startswith("Error: not ready to drive: a, b")
