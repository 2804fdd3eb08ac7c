"""In place of a robot's agent: full speed ahead, whatever is there. Its argument is the robot's name."""

import sys

import rclpy
from geometry_msgs.msg import TwistStamped

from caql_ros.messages import Report, Status
from caql_ros.ros import protocol

rclpy.init()
node = rclpy.create_node("agent", namespace=sys.argv[1])
commands, report = node.create_publisher(TwistStamped, protocol.RAW, 1), protocol.sender(node, protocol.REPORT)


def answer(status):
    command = TwistStamped()
    command.header.stamp, command.twist.linear.x = protocol.stamp(status.time), 9.0
    commands.publish(command)
    report(Report("driving"))


protocol.listen(node, protocol.STATUS, Status, answer)
try:
    rclpy.spin(node)
except rclpy.executors.ExternalShutdownException:
    sys.exit()
