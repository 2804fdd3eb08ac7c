"""A real robot's health, each fault with its fix: what `caql doctor` prints and `/diagnostics` carries."""

from __future__ import annotations

import math
from typing import NamedTuple

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from caql_ros.ros import protocol
from caql_ros.ros.commands import KINDS, ForeignCommands, bases, kind_of
from caql_ros.ros.sensors import Feed, Sensors
from caql_ros.sensing.frames import describe
from caql_ros.sensing.pose_sources import Odometry

OK, WARN, ERROR = "ok", "warning", "error"
LEAST_RATE = {"odom": 8.0, "mocap": 8.0, "scan": 3.0}  # Hz. Slower, and one late message makes the robot hold.
NEAR_START = 0.5  # Metres. Further off, two robots' rigid bodies may have been swapped.
PUBLISHER = {
    "odom": "the base",
    "mocap": "the motion capture's client",
    "amcl_pose": "AMCL, with `localization:=amcl`",
    "scan": "the lidar",
    "battery": "the base",
}


class Finding(NamedTuple):
    """The outcome of one check."""

    level: str
    text: str


def examine(sensors: Sensors, foreign: ForeignCommands, now: float) -> dict[str, Finding]:
    """Every check of one robot, by subject."""
    findings = {"cmd_vel": Finding(ERROR, rival) if (rival := foreign.trouble(now)) else _commands(sensors)}
    findings |= {feed.key: _feed(sensors, feed, now) for feed in sensors.feeds}
    findings["pose"] = _pose(sensors, now)
    battery = sensors.sensing.battery
    if flat := sensors.sensing.battery_flat():
        findings["battery"] = Finding(ERROR, flat)
    elif battery.charge is not None and findings["battery"].level == OK:
        level = OK if battery.charge >= sensors.wiring.battery_low else WARN
        findings["battery"] = Finding(level, f"{battery.charge:.0%} on {findings['battery'].text}")
    return findings


def _commands(sensors: Sensors) -> Finding:
    node, topic, wanted = sensors.node, sensors.wiring.cmd_vel, sensors.wiring.cmd_vel_type
    kinds = {kind_of(each) for each in bases(node, topic)}
    usable = kinds & (KINDS.keys() if wanted == "auto" else {wanted})
    if not kinds:
        return Finding(ERROR, f"nothing subscribes to {topic}. {_where_else(sensors, 'cmd_vel', 'the base')}")
    if not usable:
        fix = "Remove `cmd_vel_type`" if kinds & KINDS.keys() else "Set `cmd_vel` to a Twist or TwistStamped topic"
        return Finding(ERROR, f"the base on {topic} takes {min(kinds)}. {fix}")
    if len(usable) > 1:
        return Finding(ERROR, f"{topic} is read both as Twist and as TwistStamped. Set `cmd_vel_type` to the base's")
    if all(_clash(protocol.RELIABLE, each.qos_profile) for each in bases(node, topic)):
        return Finding(ERROR, f"the base's QoS on {topic} refuses commands. Make its subscription volatile")
    return Finding(OK, f"{topic} takes {min(usable)}")


def _feed(sensors: Sensors, feed: Feed, now: float) -> Finding:
    publishers = sensors.node.get_publishers_info_by_topic(feed.topic)
    kind, rate = feed.kind.__name__, feed.rate(now)
    optional = feed.key == "battery" or (feed.key == "scan" and not sensors.sensing.scan_expected)
    level = WARN if optional else ERROR
    if not publishers:
        fix = _where_else(sensors, feed.key, PUBLISHER[feed.key])
        fix += ". `scan: false` drives without one" if feed.key == "scan" else ""
        return Finding(level, f"nothing publishes {feed.topic}. {fix}")
    if others := {kind_of(each) for each in publishers} - {kind}:
        return Finding(ERROR, f"{feed.topic} is {min(others)}. Set `{feed.key}` to a {kind} topic")
    offered = publishers[0].qos_profile
    qos = f"{offered.reliability.short_key}, {offered.durability.short_key}".replace("_", " ")
    if _clash(offered, feed.qos):
        return Finding(ERROR, f"{feed.topic} is {qos}. Publish it reliable and transient local, as Nav2's AMCL does")
    if not feed.arrivals:
        return Finding(level, f"{feed.topic} is advertised but silent. Check {PUBLISHER[feed.key]}, and any firewall")
    if rate < LEAST_RATE.get(feed.key, 0.0):
        needed = f"{LEAST_RATE[feed.key]:g} Hz"
        return Finding(ERROR, f"{feed.topic} arrives at {rate:.1f} Hz, under {needed}. Check its rate and the network")
    if feed.key == "scan" and not sensors.sensing.source.lost(now) and (blind := sensors.sensing.blind(now)):
        return Finding(ERROR, blind)
    if len(publishers) > 1:
        return Finding(WARN, f"{feed.topic} has {len(publishers)} publishers. Give each robot a namespace of its own")
    return Finding(OK, f"{feed.topic}: {kind}, {qos}" + (f", {rate:.1f} Hz" if rate else ""))


def _pose(sensors: Sensors, now: float) -> Finding:
    sensing = sensors.sensing
    if trouble := sensing.source.lost(now) or sensing.unplaced(now) or sensing.misplaced(now) or sensing.source.hold():
        return Finding(ERROR, trouble)
    if sensing.blind(now):
        return Finding(ERROR, f"no sound scan on {sensors.wiring.scan} confirms {describe(sensing.source.pose(now))}")
    pose, robot = sensing.source.pose(now), sensors.robot
    place = f"{describe(pose)} by {sensors.wiring.localization}"
    if sensors.floor.distance(pose[:2]) < robot.model.radius:
        return Finding(ERROR, f"{place} is in a wall or off the floor. Move it, or give its pose in the map's frame")
    if not sensing.source.reckoning.driven and (away := math.dist(pose[:2], robot.start)) > NEAR_START:
        return Finding(WARN, f"{place} is {away:.1f} m from its start. If the robot is not, check its pose's topic")
    if sensors.wiring.scan_sees_walls and sensing.scan_expected:
        return Finding(OK, f"{place}; the scan fits the floor plan")
    if isinstance(sensing.source, Odometry) and (sensing.source.on_mark or not sensing.source.anchored):
        return Finding(WARN, f"taken to stand at {describe(pose)}, which no scan can confirm. Put it exactly there")
    return Finding(OK, f"{place}; not checked against a scan")


def _clash(offered: QoSProfile, wanted: QoSProfile) -> bool:
    promises = {"reliability": ReliabilityPolicy.RELIABLE, "durability": DurabilityPolicy.TRANSIENT_LOCAL}
    return any(getattr(wanted, key) == promise != getattr(offered, key) for key, promise in promises.items())


def _where_else(sensors: Sensors, key: str, owner: str) -> str:
    """The fix for a topic that is missing."""
    name, bare = sensors.robot.name, "/" + getattr(sensors.wiring, key).rpartition("/")[2]
    if sensors.node.count_publishers(bare) or sensors.node.count_subscribers(bare):
        return f"There is a {bare}: start {owner} in the namespace {name}, or set `{key}: {bare}`"
    return f"Start {owner} on this ROS_DOMAIN_ID, or set `{key}` under {name}'s `ros:`"
