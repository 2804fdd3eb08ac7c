"""Any scenario, given as `scenario:=`. The other arguments are the options of `caql run`."""

from caql_ros.bringup.compose import team_plan
from caql_ros.bringup.launching import describe
from caql_ros.cli.commands import run


def generate_launch_description():
    return describe(run.command, team_plan)
