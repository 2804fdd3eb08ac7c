"""A process of nodes ends, however its teardown goes."""

import signal
import subprocess
import sys

import pytest
from live_run import PATIENCE, environment

pytestmark = pytest.mark.ros

# Like the middleware's own loop, this one holds the interpreter, so that no Python handler or thread can end it.
STUCK = """
import itertools
from caql_ros.ros import node

class Stuck(node.RunNode):
    def __init__(self, name):
        super().__init__(name)
        self.finished = True

    def close(self):
        print(self.get_name(), flush=True)

    def destroy_node(self):
        any(itertools.repeat(False))

node.TEARDOWN = 1
node.run_nodes(lambda: Stuck("first"), lambda: Stuck("second"))
"""


def test_a_teardown_that_never_returns_is_ended_after_every_nodes_last_act():
    command = [sys.executable, "-c", STUCK, "--ros-args", "-p", "scenario:=room"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=environment(), check=False)
    assert (ended.returncode, ended.stdout.split()) == (-signal.SIGALRM, ["second", "first"]), ended.stderr
