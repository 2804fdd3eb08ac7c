import importlib.util
import json
import os
import select
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import open_floor
import pytest
from action_msgs.msg import GoalStatus
from desk_host import desk_host
from live_run import PATIENCE, caql, environment, simulation

from caql_ros import JobClient

pytestmark = pytest.mark.ros
USER = Path(__file__).parents[1] / "nav2_user.py"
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
    variables = with_nav2_msgs()
    with desk_host(tmp_path / "jobs.db", variables), JobClient(PATIENCE) as team:
        seen = json.loads(subprocess.check_output([sys.executable, USER], env=variables, timeout=PATIENCE))
        assert team.status()["robots"]["ada"]["pose"] == pytest.approx([5, 2, 1], abs=1e-3)
    assert (seen["panel"], seen["commander"]) == (True, "active")
    assert (seen["reached"][0], seen["cancelled"][0]) == (GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_CANCELED)
    for case, words in (("in_wall", "inside a wall"), ("in_odom", "frame 'odom'"), ("preempted", "preempted: ")):
        status, message = seen[case]
        assert status == GoalStatus.STATUS_ABORTED
        assert message is None or words in message  # Humble's result has no message.
    (first_x, first_metres, first_seconds), *_, (last_x, last_metres, last_seconds) = seen["feedback"]
    assert (first_x < last_x, first_metres > last_metres, first_seconds > last_seconds) == (True, True, True)


@contextmanager
def errand(run, x, y):
    """A client whose goal is under way, and a function that waits for its result."""
    command = [sys.executable, USER, str(x), str(y)]
    with subprocess.Popen(command, env=with_nav2_msgs(), stdout=subprocess.PIPE, text=True) as client:
        try:
            run.wait_in_run(lambda: select.select([client.stdout], [], [], 0)[0])
            assert client.stdout.readline() == "under way\n"
            yield lambda: json.loads(client.communicate(timeout=PATIENCE)[0])
        finally:
            client.kill()


def test_a_goal_gets_its_result_though_the_hub_is_killed_or_the_run_ends(tmp_path):
    floor = open_floor.write(tmp_path, [{"name": "ada", "start": [0.5, 0.5]}])
    with simulation(floor, variables=with_nav2_msgs()) as run:
        run.wait_for_state(lambda state: state.armed)
        assert caql("stop").returncode == 0  # So that the goal cannot be reached before the kill.
        with errand(run, 2.5, 2.5) as result:
            run.kill("caql_ros.ros.hub")
            run.wait_in_run(lambda: caql("arm").returncode == 0)
            assert result()[0] == GoalStatus.STATUS_SUCCEEDED
        run.wait_in_run(lambda: run.poses[-1][0, :2] == pytest.approx([2.5, 2.5], abs=0.05))
        assert caql("stop").returncode == 0
        with errand(run, 0.5, 0.5) as result:
            run.process.terminate()
            status, message = result()
        assert status == GoalStatus.STATUS_ABORTED
        assert message is None or message.startswith("run_ended: ")
        exit_status, summary = run.finish()
    assert (exit_status, summary["jobs"]["done"]) == (0, 1)


def test_a_hub_that_is_started_by_itself_serves_the_action(tmp_path):
    floor = open_floor.write(tmp_path, [{"name": "ada", "start": [0.5, 0.5]}])
    command = [sys.executable, USER.parents[1] / "scripts/pose_hub", "--ros-args", "-p", f"scenario:={floor}"]
    with subprocess.Popen(command, env=with_nav2_msgs()) as hub:
        try:
            said = subprocess.check_output([sys.executable, USER, "9", "9"], env=with_nav2_msgs(), timeout=PATIENCE)
        finally:
            hub.terminate()
    status, message = json.loads(said.splitlines()[-1])
    assert (status, hub.returncode) == (GoalStatus.STATUS_ABORTED, 0)
    assert message is None or message.startswith("unreachable: ")
