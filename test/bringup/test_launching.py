"""The launch files, under the real launch service."""

import os
import re
import signal
import subprocess
from itertools import takewhile

import open_floor
import pytest
from live_run import PATIENCE, alive, environment, ros2_launch

pytest.importorskip("launch_ros")


def launch(name, *arguments):
    command = ros2_launch(name, *arguments)
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=environment(), check=False)
    return result.returncode, result.stdout


def test_the_corridor_ends_by_itself_with_its_summary():
    status, log = launch("corridor", "laps:=2", "speed:=0", "backend:=builtin", "headless:=True")
    assert (status, "2 laps, 0 contacts" in log.splitlines()[-1]) == (0, True), log


def test_ctrl_c_gives_the_summary_and_leaves_no_process():
    command = ros2_launch("room", "laps:=0", "backend:=builtin")
    options = {"env": environment() | {"PYTHONUNBUFFERED": "1"}, "start_new_session": True, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        log = "".join(takewhile(lambda line: "To go" not in line, process.stdout))
        os.killpg(process.pid, signal.SIGINT)
        log += process.stdout.read()
    assert (process.returncode, "0 laps, 0 contacts" in log, "Traceback" in log) == (0, True, False), log
    assert not any(alive(pid) for pid in re.findall(r"started with pid \[(\d+)", log))


def test_a_run_that_fails_fails_the_launch(tmp_path):
    scenario = open_floor.write(tmp_path, ros={"patience": 5})
    status, log = launch("team", f"scenario:={scenario}", "learner:=beeline:Beeline", "speed:=0", "backend:=builtin")
    assert (status, "0 laps, 0 contacts" in log, "cannot finish" in log) == (1, True, True), log


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [("room", ["laps:=two"], "laps:=two"), ("robot", ["scenario:=room", "name:=r2d2"], "there is no robot 'r2d2'")],
)
def test_a_bad_argument_is_named(name, arguments, cause):
    status, log = launch(name, *arguments)
    assert (status, cause in log, "Traceback" in log) == (1, True, False), log
