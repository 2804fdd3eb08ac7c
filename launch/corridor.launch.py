"""Two TurtleBot3 Burgers pass each other in a corridor. The arguments are the options of `caql run`."""

from caql_ros.bringup.compose import team_plan
from caql_ros.bringup.launching import describe
from caql_ros.cli.commands import run


def generate_launch_description():
    return describe(run.command, team_plan, scenario="corridor")
