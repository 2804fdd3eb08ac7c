"""The package as a ROS user gets it: built by colcon, and used from a sourced workspace."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import caql_ros

pytestmark = pytest.mark.ros

ROOT = Path(__file__).parents[1]
NOT_SOURCE = shutil.ignore_patterns(".*", "build", "install", "log", "out", "*.egg-info", "__pycache__")


def shell(workspace, script):
    others = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if Path(path) != ROOT]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(others)}
    result = subprocess.run(["bash", "-c", script], cwd=workspace, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    shutil.copytree(ROOT, folder / "src" / "caql_ros", symlinks=True, ignore=NOT_SOURCE)
    shell(folder, "colcon build")
    return folder


def test_sourcing_the_workspace_puts_caql_on_the_path(workspace):
    found = shell(
        workspace, "source install/setup.bash; which caql; python3 -c 'import caql_ros; print(caql_ros.__file__)'"
    )
    assert [Path(line).is_relative_to(workspace / "install") for line in found.split()] == [True, True]


def test_the_program_that_ros2_run_finds_has_its_scenarios_and_templates(workspace):
    shell(workspace, "source install/setup.bash; install/caql_ros/lib/caql_ros/caql world corridor --out c.sdf")
    share = workspace / "install" / "caql_ros" / "share"
    assert (workspace / "c.sdf").read_text() == (share / "caql_ros" / "worlds" / "corridor.sdf").read_text()
    assert (share / "caql_ros" / "launch" / "corridor.launch.py").is_file()
    assert (share / "ament_index" / "resource_index" / "packages" / "caql_ros").is_file()


def test_colcon_test_runs_the_tests(workspace):
    shell(workspace, "colcon test --return-code-on-test-failure --pytest-args test/records/test_frames.py")
    suite = ElementTree.parse(workspace / "build" / "caql_ros" / "pytest.xml").find("testsuite")
    assert int(suite.get("tests")) > 0
    assert (suite.get("failures"), suite.get("errors")) == ("0", "0")


def test_the_manifest_has_the_version_and_every_ros_package_that_is_imported():
    manifest = ElementTree.parse(ROOT / "package.xml")
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "caql_ros").rglob("*.py"))
    imported = set(re.findall(r"^\s*from (\w+)\.(?:msg|srv) import", source, re.MULTILINE))
    assert imported
    assert imported <= {element.text for element in manifest.iter("exec_depend")}
    assert manifest.findtext("version") == caql_ros.__version__
