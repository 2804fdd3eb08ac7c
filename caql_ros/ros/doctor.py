"""Examine live robots before a run. It only listens, and never commands a base."""

from __future__ import annotations

import time

import rclpy
from diagnostic_msgs.msg import DiagnosticArray

from caql_ros.errors import InputError
from caql_ros.ros import diagnostics
from caql_ros.ros.commands import KINDS, ForeignCommands, bases, kind_of
from caql_ros.ros.health import OK, Finding, examine
from caql_ros.ros.node import visitor
from caql_ros.ros.sensors import Sensors
from caql_ros.world.scenario import Scenario

SHORTEST = 3.5  # Seconds, for rates to show and for a guard or a teleop to be found, which can take DDS 3 s.


def doctor(scenario: Scenario, timeout: float = 6.0, localization: str | None = None) -> dict[str, dict[str, Finding]]:
    """The findings for each robot, as soon as all are good, or after `timeout` seconds."""
    if scenario.is_points:
        raise InputError(f"{scenario.name}: points have no base to examine. Give each robot a `model` such as burger.")
    with visitor("caql_doctor") as node:
        robots = {name: Sensors(node, scenario, index, localization) for index, name in enumerate(scenario.names)}
        foreign = {name: ForeignCommands(node, sensors.wiring.cmd_vel) for name, sensors in robots.items()}
        poses: dict[str, Finding] = {}

        def hear_guard(array: DiagnosticArray) -> None:
            """Only the guard knows where its robot has driven since it last stood on its mark."""
            for entry in array.status:
                ours = entry.hardware_id in robots and scenario.digest in (pair.value for pair in entry.values)
                if ours and entry.name == f"{entry.hardware_id}: pose":
                    level = next(word for word, level in diagnostics.LEVELS.items() if level == entry.level)
                    poses[entry.hardware_id] = Finding(level, entry.message)

        node.create_subscription(DiagnosticArray, diagnostics.TOPIC, hear_guard, 10 * len(robots))

        def follow_bases() -> None:
            for name, sensors in robots.items():
                kinds = {kind_of(each) for each in bases(node, sensors.wiring.cmd_vel)} & KINDS.keys()
                foreign[name].listen(KINDS[min(kinds)] if kinds else None)

        node.create_timer(0.1, follow_bases)
        began = time.monotonic()
        look = began + min(SHORTEST, timeout)
        while True:
            rclpy.spin_once(node, timeout_sec=0.05)
            if (now := time.monotonic()) < look:
                continue
            findings = {name: examine(sensors, foreign[name], now) for name, sensors in robots.items()}
            for name, pose in poses.items():
                findings[name]["pose"] = pose
            if now - began >= timeout or all(each.level == OK for one in findings.values() for each in one.values()):
                return findings
            look = now + 0.5
