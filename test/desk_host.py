"""A process that is to the jobs' desk what the hub is, with gliding robots at 20 times real time."""

import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import rclpy
from gliders import TICK, Gliders, lab

from caql_ros.jobs.journal import Journal
from caql_ros.ros.jobs.actions import Nav2Actions
from caql_ros.ros.jobs.desk import JobDesk


@contextmanager
def desk_host(journal, environment):
    with subprocess.Popen([sys.executable, __file__, journal], env=environment) as process:
        try:
            yield process
        finally:
            process.kill()


def main(journal):
    rclpy.init()
    node, team = rclpy.create_node("desk_host"), Gliders(lab(), None, Journal(Path(journal)))
    desk = JobDesk(node, team.dispatcher)
    if find_spec("nav2_msgs"):
        Nav2Actions(node, team.dispatcher.scenario)

    def tick():
        team.run(4 * TICK)
        desk.update(team.events, "driving")
        team.events.clear()

    node.create_timer(TICK / 5, tick)
    rclpy.spin(node)


if __name__ == "__main__":
    main(sys.argv[1])
