"""A real `caql` process, and a node that watches its ROS graph."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import rclpy
from geometry_msgs.msg import PoseArray

from caql_ros.messages import RunState
from caql_ros.ros import protocol
from caql_ros.ros.node import visitor

CAQL = [sys.executable, "-m", "caql_ros"]
PATIENCE = 240  # Seconds. Only a broken run takes this long.


def environment():
    """Nodes import the learners that tests define."""
    return {**os.environ, "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *filter(None, sys.path)])}


def caql(*arguments):
    command = [*CAQL, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=environment(), check=False)


def ros2_launch(name, *arguments):
    code = "import sys; from ros2cli.cli import main; sys.exit(main())"
    return [
        sys.executable,
        "-c",
        code,
        "launch",
        Path(__file__).parents[1] / "launch" / f"{name}.launch.py",
        *arguments,
    ]


def alive(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


class LiveRun:
    def __init__(self, node, process, log):
        self.node, self.process, self._log = node, process, log
        self.states, self.times, self.poses = [], [], []
        protocol.listen(node, protocol.RUN, RunState, self.states.append, protocol.EVERY)
        node.create_subscription(PoseArray, protocol.POSES, self._hear_poses, 1000)

    def _hear_poses(self, team):
        self.times.append(protocol.seconds(team.header.stamp))
        self.poses.append(protocol.planar_rows(team))

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def children(self):
        """Each child's command line, by process id."""
        pid, commands = self.process.pid, {}
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            with suppress(OSError):  # It has just ended.
                commands[int(child)] = Path(f"/proc/{child}/cmdline").read_text().split("\0")
        return commands

    def find(self, *words):
        return [pid for pid, command in self.children().items() if set(words) <= set(command)]

    def kill(self, *words):
        (pid,) = self.find(*words)
        os.kill(pid, signal.SIGKILL)

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.log
            rclpy.spin_once(self.node, timeout_sec=0.02)

    def wait_in_run(self, condition):
        """What the condition gives, once that is true. The run must not end first."""
        self.wait(lambda: self.process.poll() is not None or condition())
        result = condition()
        assert result, self.log
        return result

    def wait_for_state(self, condition):
        """The run's latest state, once it meets the condition."""
        self.wait_in_run(lambda: self.states and condition(self.states[-1]))
        return self.states[-1]

    def wait_to_drive(self, metres=0.1, robot=0):
        """Until a robot is this far from where it now is."""
        self.wait_in_run(lambda: self.poses and np.isfinite(self.poses[-1][robot]).all())
        start = self.poses[-1][robot, :2]
        self.wait_in_run(lambda: np.linalg.norm(self.poses[-1][robot, :2] - start) > metres)

    def meet(self):
        """Hold the run at its start until this node hears it: discovery can take longer than a short run."""
        agent = self.wait_in_run(lambda: self.find("caql_ros.ros.agent") or self.find("caql_ros.ros.robots"))[0]
        os.kill(agent, signal.SIGSTOP)
        try:
            robot = self.wait_for_state(bool).robots[0]
            self.wait_in_run(lambda: self.poses and self.node.count_publishers(protocol.topic(robot, protocol.ODOM)))
        finally:
            with suppress(ProcessLookupError):
                os.kill(agent, signal.SIGCONT)

    def finish(self):
        """The exit status and the summary."""
        self.wait(lambda: self.process.poll() is not None)
        return self.process.returncode, json.loads(self.process.stdout.read() or "null")


@contextmanager
def simulation(scenario, *options, meet=True, variables=None):
    command = [*CAQL, "run", str(scenario), "--backend", "builtin", "--speed", "0", "--json", *map(str, options)]
    with (
        visitor("watcher") as node,
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=variables or environment()) as process,
    ):
        try:
            run = LiveRun(node, process, log)
            if meet:
                run.meet()
            yield run
        finally:
            process.terminate()
