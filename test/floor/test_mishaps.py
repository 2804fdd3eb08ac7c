import math

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from stand_in.faults import lanes
from stand_in.lab import Lab
from stand_in.trials import recorded_steps

from caql_ros.records.record import load_record
from caql_ros.ros.node import visitor


def hear_diagnostics(lab, name, words):
    heard = {}
    with visitor("dashboard") as node:
        node.create_subscription(
            DiagnosticArray, "/diagnostics", lambda array: heard.update({s.name: s for s in array.status}), 1
        )
        lab.wait(lambda: rclpy.spin_once(node, timeout_sec=0.1) or (name in heard and words in heard[name].message))
    return heard[name].level


def test_a_reversed_robot_a_person_an_odometry_reset_a_silent_scan_and_a_flat_battery(tmp_path):
    with Lab(tmp_path, lanes(8.0, ({}, {"localization": "amcl"}))) as lab:
        truth = lab.truth
        truth["carry"][0], truth["person"] = (0, 0, math.pi), (1.05, 0.5)
        run = ("--laps", 1, "--record", tmp_path / "record")
        lab.start([{}, {"sensors": ["odom", "amcl", "scan", "battery"], "noise": 0.005}], run=run)

        assert hear_diagnostics(lab, "a: pose", "/a/scan contradicts") == DiagnosticStatus.ERROR
        lab.be_refused("/a/scan contradicts")
        assert not truth["driven"].any()
        truth["carry"][0] = (0, 0, math.pi)

        lab.wait(lambda: "a: something is in its way" in lab.log())
        assert 0.1 < truth["driven"][0] < 0.31
        truth["person"] = math.nan
        lab.wait(lambda: recorded_steps(tmp_path / "record"))

        truth["reset_odometry"][0] = True
        lab.wait_to_hear("needs `caql arm` again: a: the odometry on /a/odom was reset")
        lab.wait(lab.at_rest)
        lab.arm()

        truth["silent"][0] = "scan"
        lab.wait_to_hear("a: no scan on /a/scan")
        lab.wait(lab.at_rest)
        truth["battery"][1] = 0.1
        lab.wait_to_hear("b: its battery is at 10%")
        parked, truth["silent"][0] = truth["driven"][1], ""
        assert lab.caql("drop", "b", "--timeout", 60).returncode == 0
        lab.arm()
        lab.wait_to_drive(0.3, robots=0)
        lab.processes["workstation"].terminate()
        assert (lab.finish()[0], lab.contacts, truth["driven"][1]) == (0, 0, parked), lab.logs()

    # The wait for the person taught no wall: the move that met them is whole, or is not experience at all.
    steps = load_record(tmp_path / "record").experience()
    assert (steps.after - steps.before)[~steps.cut[:, 0], 0, 0].min() > 0.85
