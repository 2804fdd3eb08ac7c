"""What all tests share: their support modules, and that none can reach a robot or the user's files."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import settings

sys.path.insert(0, str(Path(__file__).parent))  # The pytest of Ubuntu 22.04 has no `pythonpath` setting.

# A shell starts a background job with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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


@pytest.fixture
def old_record(tmp_path):
    """Two laps of `room` in 37 steps, as version 0.1.0 recorded them."""
    shutil.unpack_archive(Path(__file__).with_name("record_format_1.zip"), tmp_path / "old")
    return tmp_path / "old"
