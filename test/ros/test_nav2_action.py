import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from action_msgs.msg import GoalStatus
from desk_host import desk_host
from live_run import PATIENCE, environment

from caql_ros import JobClient

pytestmark = pytest.mark.ros
BUILT = Path(sys.prefix).parent / "action_type"  # By `make test`, beside its environments.


def with_nav2_msgs():
    variables = environment()
    if not importlib.util.find_spec("nav2_msgs"):
        packages = [path.parent for path in BUILT.glob("lib/python*/site-packages/nav2_msgs")]
        assert packages, "Install nav2_msgs, or run `make test`, which builds a type in its place."
        for name, folder in (("PYTHONPATH", packages[0]), ("LD_LIBRARY_PATH", BUILT / "lib")):
            variables[name] = os.pathsep.join(filter(None, [variables.get(name), str(folder)]))
    return variables


def test_a_nav2_client_drives_a_robot(tmp_path):
    variables, user = with_nav2_msgs(), Path(__file__).parents[1] / "nav2_user.py"
    with desk_host(tmp_path / "jobs.db", variables), JobClient(PATIENCE) as team:
        seen = json.loads(subprocess.check_output([sys.executable, user], env=variables, timeout=PATIENCE))
        assert team.status()["robots"]["ada"]["pose"] == pytest.approx([5, 2, 1], abs=1e-3)
    assert (seen["panel"], seen["commander"]) == (True, "active")
    assert (seen["reached"][0], seen["cancelled"][0]) == (GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_CANCELED)
    for case, words in (("in_wall", "inside a wall"), ("in_odom", "frame 'odom'"), ("preempted", "preempted: ")):
        status, message = seen[case]
        assert status == GoalStatus.STATUS_ABORTED
        assert message is None or words in message  # Humble's result has no message.
    (first_x, first_metres, first_seconds), *_, (last_x, last_metres, last_seconds) = seen["feedback"]
    assert (first_x < last_x, first_metres > last_metres, first_seconds > last_seconds) == (True, True, True)
