"""The launch files, under the real launch service."""

import subprocess
import sys
from pathlib import Path

import open_floor
import pytest
from live_run import PATIENCE, environment

pytest.importorskip("launch_ros")

FILES = Path(__file__).parents[2] / "launch"


def launch(name, *arguments):
    """What `ros2 launch PATH ARGUMENTS` runs."""
    code = "import sys; from ros2cli.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "launch", FILES / f"{name}.launch.py", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, env=environment(), check=False)
    return result.returncode, result.stdout


def test_the_corridor_ends_by_itself_with_its_summary():
    status, log = launch("corridor", "laps:=2", "speed:=0", "backend:=builtin", "headless:=True")
    assert (status, "2 laps, 0 contacts" in log.splitlines()[-1]) == (0, True), log


def test_a_run_that_fails_fails_the_launch(tmp_path):
    scenario = open_floor.write(tmp_path, ros={"patience": 3})
    status, log = launch("team", f"scenario:={scenario}", "learner:=beeline:Beeline", "speed:=0", "backend:=builtin")
    assert (status, "0 laps, 0 contacts" in log, "cannot finish" in log) == (1, True, True), log


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [("room", ["laps:=two"], "laps:=two"), ("robot", ["scenario:=room", "name:=r2d2"], "there is no robot 'r2d2'")],
)
def test_a_bad_argument_is_named(name, arguments, cause):
    status, log = launch(name, *arguments)
    assert (status, cause in log, "Traceback" in log) == (1, True, False), log
