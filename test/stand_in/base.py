"""One stand-in base, as a process: `python -m stand_in.base FOLDER INDEX QUIRKS`.

Its topics, types and QoS are those of the real model. FOLDER holds the scenario and the truth.
"""

import json
import math
import signal
import sys
import time
from collections import deque
from pathlib import Path

import numpy as np
import rclpy
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import BatteryState, LaserScan
from std_srvs.srv import Empty

from caql_ros.ros.protocol import place, stamp
from caql_ros.world.scenario import Scenario
from stand_in import truth
from stand_in.body import BEAMS, LIDAR_RANGE, Body, Quirks

RATE = 40
EVERY = {"mocap": 1, "odom": 2, "scan": 8, "amcl": 8, "battery": 20}  # Ticks between two messages.


class Base(Node):
    def __init__(self, body):
        name, quirks = body.scenario.names[body.index], body.quirks
        super().__init__("base", namespace=name if quirks.namespaced else "", start_parameter_services=False)
        self.body = body
        self.turtlebot3 = body.model != "turtlebot4"
        qos = 10 if self.turtlebot3 else qos_profile_sensor_data
        topics = {
            "odom": (Odometry, "odom", qos),
            "scan": (LaserScan, "scan", qos_profile_sensor_data),
            "battery": (BatteryState, "battery_state", qos),
            "mocap": (PoseStamped, f"/vrpn_mocap/{name}/pose", qos_profile_sensor_data),
            "amcl": (PoseWithCovarianceStamped, "amcl_pose", QoSProfile(depth=1, durability=DurabilityPolicy(1))),
        }
        self.senders = {}
        for sensor in quirks.sensors:
            kind, topic, profile = topics[sensor]
            self.senders[sensor] = self.create_publisher(kind, topic, profile)
        self.create_subscription(TwistStamped if quirks.stamped else Twist, "cmd_vel", self.hear, qos)
        if "amcl" in quirks.sensors:
            self.create_service(Empty, "request_nomotion_update", self.force_update)
        self.create_timer(1 / RATE, self.tick)
        self.ticks, self.time, self.under_way, self.amcl_odometry = 0, time.monotonic(), deque(), None

    def catch_up(self):
        before, self.time = self.time, time.monotonic()
        self.body.move(self.time - before)

    def hear(self, message):
        twist = getattr(message, "twist", message)
        self.catch_up()
        self.body.obey(self.time, (twist.linear.x, twist.angular.z))

    def force_update(self, _, response):
        self.amcl_odometry = None
        return response

    def tick(self):
        self.catch_up()
        for sensor, sender in self.senders.items():
            due = self.ticks % EVERY[sensor] == 0 and self.body.me["silent"] != sensor
            if due and (message := getattr(self, sensor)()):
                message.header.stamp = stamp(time.time() + self.body.quirks.clock_offset)
                self.under_way.append((self.time + self.body.quirks.delay, sender, message))
        while self.under_way and self.under_way[0][0] <= self.time + 0.5 / RATE:
            _, sender, message = self.under_way.popleft()
            sender.publish(message)
        self.ticks += 1
        self.body.me["up"] = True

    def odom(self):
        message = Odometry()
        place(message.pose.pose, self.body.odometry)
        return message

    def mocap(self):
        message = PoseStamped()
        place(message.pose, self.body.tracked())
        position, orientation = message.pose.position, message.pose.orientation
        position.z = 0.19
        if self.body.quirks.y_up:
            position.y, position.z = position.z, -position.y
            orientation.y, orientation.z = orientation.z, 0.0
        return message

    def amcl(self):
        if self.amcl_odometry is not None:
            x, y, turn = np.abs(self.body.odometry - self.amcl_odometry)
            if max(x, y) < 0.25 and turn < 0.2:
                return None
        self.amcl_odometry, message = self.body.odometry, PoseWithCovarianceStamped()
        place(message.pose.pose, self.body.tracked())
        return message

    def scan(self):
        return LaserScan(
            angle_max=float(BEAMS[-1]),
            angle_increment=math.tau / len(BEAMS),
            range_min=LIDAR_RANGE[0],
            range_max=LIDAR_RANGE[1],
            ranges=self.body.scan().tolist(),
        )

    def battery(self):
        return BatteryState(percentage=float(self.body.me["battery"]) * (100 if self.turtlebot3 else 1))


if __name__ == "__main__":
    folder, index, quirks = Path(sys.argv[1]), int(sys.argv[2]), Quirks(**json.loads(sys.argv[3]))
    scenario = Scenario.from_dict(json.loads((folder / "scenario.json").read_text()))
    signals = []
    signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    executor = rclpy.get_global_executor()
    executor.add_node(base := Base(Body(scenario, truth.attach(folder / "truth"), index, quirks)))
    while not signals:
        executor.spin_once(0.1)
    base.destroy_node()
    rclpy.shutdown()
