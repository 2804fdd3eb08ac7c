"""Examine live robots before a run. It only listens, and never commands a base."""

from __future__ import annotations

import time

import rclpy

from caql_ros.errors import InputError
from caql_ros.ros.health import OK, Finding, examine
from caql_ros.ros.node import visitor
from caql_ros.ros.sensors import Sensors
from caql_ros.world.scenario import Scenario

SHORTEST = 2.0  # Seconds, for discovery to settle and rates to show.


def doctor(scenario: Scenario, timeout: float = 6.0, localization: str | None = None) -> dict[str, dict[str, Finding]]:
    """The findings for each robot, as soon as all are good, or after `timeout` seconds."""
    if scenario.is_points:
        raise InputError(f"{scenario.name}: points have no base to examine. Give each robot a `model` such as burger.")
    with visitor("caql_doctor") as node:
        robots = {name: Sensors(node, scenario, index, localization) for index, name in enumerate(scenario.names)}
        began = time.monotonic()
        look = began + min(SHORTEST, timeout)
        while True:
            rclpy.spin_once(node, timeout_sec=0.05)
            if (now := time.monotonic()) < look:
                continue
            findings = {name: examine(sensors, now) for name, sensors in robots.items()}
            if now - began >= timeout or all(each.level == OK for one in findings.values() for each in one.values()):
                return findings
            look = now + 0.5
