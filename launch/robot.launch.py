"""One real robot's agent, guard and standby, aboard. The arguments are those of `caql robot`."""

from caql_ros.bringup.compose import robot_plan
from caql_ros.bringup.launching import describe
from caql_ros.cli.commands import robot


def generate_launch_description():
    return describe(robot.command, robot_plan)
