import math

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from stand_in.faults import lanes
from stand_in.lab import Lab

from caql_ros.records import events as ev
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


def drives_alone(lab, index):
    parked = lab.truth["driven"][1 - index]
    lab.wait_to_drive(0.1, robots=index)
    assert lab.truth["driven"][1 - index] == parked


def test_a_reversed_robot_a_person_an_odometry_reset_a_silent_scan_and_a_flat_battery(tmp_path):
    with Lab(tmp_path, lanes(5.0, ({}, {"localization": "amcl"}))) as lab:
        truth = lab.truth
        truth["carry"][0], truth["person"] = (0, 0, math.pi), (1.05, 0.5)
        run = ("--laps", 0, "--record", tmp_path / "record")
        lab.start([{}, {"sensors": ["odom", "amcl", "scan", "battery"], "noise": 0.005}], run=run)

        assert hear_diagnostics(lab, "a: pose", "/a/scan contradicts") == DiagnosticStatus.ERROR
        lab.be_refused("/a/scan contradicts")
        assert not truth["driven"].any()
        truth["carry"][0] = (0, 0, math.pi)

        lab.wait(lambda: truth["pose"][0, 0] > 1.5)  # It has gone round the person.
        assert truth["least_gap"][0] > 0.01, lab.logs()
        truth["person"] = math.nan

        truth["reset_odometry"][0] = True
        lab.wait_to_hear("a: the odometry on /a/odom was reset")
        drives_alone(lab, 1)
        lab.arm()
        lab.wait_to_drive(0.1, robots=0)

        truth["silent"][0] = "scan"
        lab.wait_to_hear("a: no scan on /a/scan")
        drives_alone(lab, 1)
        truth["battery"][1], truth["silent"][0] = 0.05, ""
        lab.wait_to_hear("b: its battery is at 5%")
        drives_alone(lab, 0)
        lab.processes["workstation"].terminate()
        assert (lab.finish()[0], lab.contacts) == (0, 0), lab.logs()

    record = load_record(tmp_path / "record")
    assert {hold.robot for hold in record.of(ev.Hold) if hold.held} >= {"a", "b"}
    assert [(battery.robot, battery.low) for battery in record.of(ev.Battery)] == [("b", True)]
