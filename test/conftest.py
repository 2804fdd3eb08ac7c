"""What all tests share: which of them need ROS, and that none can reach a robot or the user's files."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

ROS_FOLDERS = {"bringup", "floor", "gazebo", "ros", "soak"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--without-ros", action="store_true", help="Leave out the tests that need ROS.")


def _in_ros_folder(path):
    return any(Path(__file__).parent / folder in (path, *path.parents) for folder in ROS_FOLDERS)


def pytest_ignore_collect(collection_path, config):
    return True if config.getoption("without_ros") and _in_ros_folder(collection_path) else None


def pytest_collection_modifyitems(config, items):
    if config.getoption("without_ros"):
        items[:] = [item for item in items if not item.get_closest_marker("ros")]


@pytest.fixture(scope="session", autouse=True)
def private_machine(tmp_path_factory):
    """Caches and logs go to a scratch folder, no window opens, and discovery stays on this machine."""
    scratch = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME", "ROS_HOME", "GZ_HOMEDIR"):
            patch.setenv(name, str(scratch / name.lower()))
        for name in ("DISPLAY", "WAYLAND_DISPLAY"):
            patch.delenv(name, raising=False)
        if os.environ.get("ROS_DISTRO") == "humble":
            patch.setenv("ROS_LOCALHOST_ONLY", "1")
        patch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
        patch.setenv("GZ_IP", "127.0.0.1")
        yield
