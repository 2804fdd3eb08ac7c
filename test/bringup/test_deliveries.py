"""Jobs through the whole stack: `caql run`, its real hub, agents and guards, and a script."""

import json
import math

import pytest
import yaml
from geometry_msgs.msg import PoseStamped
from live_run import PATIENCE, caql, simulation
from sensor_msgs.msg import BatteryState

from caql_ros import JobClient, load_record
from caql_ros.records import events

pytestmark = pytest.mark.ros

LAB = {
    "world": {"size": [3.0, 2.5]},
    "goal_tolerance": 0.05,
    "places": {"kitchen": [1.5, 2.0], "desk": [2.5, 1.0, 90], "dock": [0.4, 1.3, 180]},
    "robots": [
        {"name": "ada", "model": "burger", "start": [0.5, 0.5], "home": "dock"},
        {"name": "bo", "model": "burger", "start": [2.5, 2.0]},
    ],
}


@pytest.fixture
def lab(tmp_path):
    (tmp_path / "lab.yaml").write_text(yaml.safe_dump(LAB))
    return tmp_path / "lab.yaml"


def test_each_job_ends_once_though_the_hub_is_killed_and_the_record_says_so(lab, tmp_path):
    with simulation(lab, "--record", tmp_path / "day") as run, JobClient(PATIENCE) as team:
        team.keep_out("spill", [0.0, 2.0, 0.6, 2.5])
        held = team.send("dock", dwell=86400, robot="bo")
        jobs = [team.send("kitchen", "desk", dwell=1) for _ in range(4)]
        team.wait(jobs[0])
        run.kill("caql_ros.ros.hub")
        assert team.cancel(held).state == "cancelled"
        assert [team.wait(job).state for job in jobs] == ["done"] * 4
        assert list(team.status()["keep_outs"]) == ["spill"]

        sent = caql("send", "1.2,0.6,45", "--robot", "bo", "--json")
        assert (sent.returncode, json.loads(sent.stdout)["state"]) == (0, "done")
        x, y, heading = json.loads(caql("status", "--json").stdout)["robots"]["bo"]["pose"]
        assert (math.dist((x, y), (1.2, 0.6)) < 0.05, abs(math.degrees(heading) - 45) < 5) == (True, True)

        unfinished = team.send("desk", dwell=86400)
        run.process.terminate()
        status, summary = run.finish()
    assert (status, summary["contacts"], summary["laps"]) == (0, 0, 0)
    changes = load_record(tmp_path / "day").of(events.JobChange)
    endings = [(change.job, change.state, change.reason) for change in changes if change.state in events.ENDINGS]
    expected = [(job.id, "done", "") for job in jobs] + [(json.loads(sent.stdout)["job"], "done", "")]
    expected += [(held.id, "cancelled", "cancelled"), (unfinished.id, "failed", "run_ended")]
    assert sorted(endings) == sorted(expected)


def test_a_low_battery_sends_a_robot_home_and_a_goal_pose_sends_one_for_good(lab):
    with simulation(lab) as run, JobClient(PATIENCE) as team:
        battery = run.node.create_publisher(BatteryState, "/ada/battery_state", 1)
        goals, goal = run.node.create_publisher(PoseStamped, "/bo/goal_pose", 1), PoseStamped()
        goal.pose.position.x, goal.pose.position.y = 2.0, 0.5

        def near(name, point):
            robot = team.status()["robots"][name]
            return robot["pose"] and math.dist(robot["pose"][:2], point) < 0.05 and robot

        job = team.send("kitchen", dwell=86400, robot="ada")
        run.wait_in_run(lambda: battery.publish(BatteryState(percentage=0.1, voltage=12.0)) or team.job(job).ended)
        assert (job.state, job.reason) == ("failed", "battery_low")
        assert run.wait_in_run(lambda: near("ada", (0.4, 1.3)))["state"] == "battery_low"
        run.wait_in_run(lambda: goals.publish(goal) or near("bo", (2.0, 0.5)))
        run.wait_in_run(lambda: team.status()["robots"]["bo"]["job"] is None)
        assert near("bo", (2.0, 0.5))
