import json
import math
import signal
import subprocess
import time

import numpy as np
import pytest
import rclpy
from desk_host import desk_host
from geometry_msgs.msg import PoseStamped
from live_run import CAQL, PATIENCE, caql, environment
from std_msgs.msg import String

from caql_ros import InputError, JobClient, RunError
from caql_ros.ros.node import visitor

pytestmark = pytest.mark.ros


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
    return result


@pytest.fixture(scope="class")
def node(tmp_path_factory):
    with desk_host(tmp_path_factory.mktemp("desk") / "jobs.db", environment()), visitor("script") as node:
        yield node


@pytest.fixture(scope="class")
def team(node):
    with JobClient(PATIENCE) as team:
        yield team


class TestWithOneDesk:
    def test_a_script_sends_waits_and_cancels(self, team):
        job = team.send("kitchen", {"place": np.array([2, 2, 45]), "dwell": 1}, robot="ada")
        endless, refused = team.send("desk", dwell=9999, robot="bo"), team.send("kitchn")
        assert (refused.state, refused.reason, refused.ended) == ("refused", "unknown_place", True)
        assert (team.wait(job).state, job.served, job.places) == ("done", 2, ["kitchen", "(2.00, 2.00)"])
        assert not team.wait(endless, timeout=0.1).ended
        robots = team.status()["robots"]
        assert robots["ada"]["pose"] == pytest.approx([2, 2, math.pi / 4], abs=1e-3)
        assert (robots["ada"]["state"], robots["ada"]["job"], robots["bo"]["job"]) == ("idle", None, endless.id)
        assert (team.cancel(endless.id).state, team.cancel(job.id).state) == ("cancelled", "done")
        with pytest.raises(InputError, match="no job 'tea'"):
            team.wait("tea")
        with pytest.raises(InputError, match="longer than the limit"):
            team.send(*["kitchen"] * 20_000)

    def test_the_topics_serve_a_program_with_no_client(self, node, team):
        heard = []
        node.create_subscription(String, "/team/jobs", lambda text: heard.append(json.loads(text.data)), 100)
        send = node.create_publisher(String, "/team/jobs/send", 10)

        def answer(text, condition):
            send.publish(String(data=text))
            rclpy.spin_once(node, timeout_sec=0.1)
            return next(filter(condition, heard), None)

        request = '{"job": "post", "places": ["desk", [4, 2]]}'
        assert until(lambda: answer(request, lambda job: job["state"] == "done"))["job"] == "post"
        assert "not JSON" in until(lambda: answer("kitchen", lambda job: job["reason"] == "bad_request"))["text"]
        misspelt = until(lambda: answer('{"job": "x", "place": ["desk"]}', lambda job: job["job"] == "x"))
        assert "Did you mean 'places'" in misspelt["text"]

    def test_goal_pose_sends_an_idle_robot_for_good(self, node, team):
        goal, publisher = PoseStamped(), node.create_publisher(PoseStamped, "/bo/goal_pose", 10)
        goal.header.frame_id, goal.pose.position.x, goal.pose.position.y = "map", 3.0, 2.5
        until(lambda: publisher.publish(goal) or team.status()["robots"]["bo"]["goal"] == [3, 2.5])
        until(lambda: team.status()["robots"]["bo"]["job"] is None)
        assert team.status()["robots"]["bo"]["pose"] == [3, 2.5, 0]

    def test_send_exits_by_how_the_job_ends(self, team):
        done, refused = caql("send", "kitchen:1", "2,1.5,90", "--json"), caql("send", "-1.5,2", "--robot", "ada")
        assert (done.returncode, refused.returncode) == (0, 2), done.stderr + refused.stderr
        job = json.loads(done.stdout)
        assert (job["state"], job["reason"], job["seconds"] > 8) == ("done", "", True)
        assert team.job(job["job"]).robot == job["robot"]
        assert "refused (unreachable): ada's goal (-1.5, 2) is outside the floor" in refused.stdout

    def test_ctrl_c_cancels_the_job(self, team):
        command = [*CAQL, "send", "desk:9999", "--id", "long"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment()) as process:
            until(lambda: "accepted" in process.stderr.readline())
            process.send_signal(signal.SIGINT)
        assert (process.returncode, team.job("long").state) == (1, "cancelled")

    def test_a_watch_follows_the_team_until_ctrl_c(self, team):
        command = [*CAQL, "status", "--watch"]
        terminal = {**environment(), "FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "120"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=terminal) as process:
            until(lambda: "Jobs:" in process.stdout.readline())
            team.send("desk", dwell=9999, id="watched")
            until(lambda: "watched" in process.stdout.readline())
            process.send_signal(signal.SIGINT)
            process.communicate()
        assert (process.returncode, team.cancel("watched").state) == (0, "cancelled")

    def test_status_shows_jobs_and_areas_and_cancel_clears_the_queue(self, team):
        jobs = [team.send("store", dwell=9999, id=f"wait{number}") for number in range(3)]
        assert caql("keep-out", "spill", "-1", "2.5", "2", "4").returncode == 0
        assert team.send("kitchen").reason == "keep_out"
        shown = caql("status").stdout
        assert all(word in shown for word in ("3 open", "wait2", "queued", "store", "spill", "-1, 2.5, 2, 4"))
        assert json.loads(caql("cancel", "--all", "--json").stdout) == {"cancelled": [job.id for job in jobs[::-1]]}
        team.keep_out("spill", None)
        with pytest.raises(InputError, match="no keep-out area 'spill'"):
            team.keep_out("spill", None)


def test_a_client_outlasts_a_killed_hub_and_notices_a_new_run(tmp_path):
    with desk_host(tmp_path / "jobs.db", environment()) as first, JobClient(PATIENCE) as team:
        jobs = [team.send("kitchen", "desk") for _ in range(4)]
        lasting = team.send("store", dwell=9999)
        team.wait(jobs[0])
        first.kill()
        with desk_host(tmp_path / "jobs.db", environment()):
            assert [team.wait(job).state for job in jobs] == ["done"] * 4
            assert team.status()["counts"] == {"open": 1, "done": 4, "failed": 0, "refused": 0, "cancelled": 0}
        with desk_host(tmp_path / "other.db", environment()), pytest.raises(RunError, match="another has begun"):
            team.wait(lasting)


def test_with_no_hub_a_command_says_so():
    result = caql("send", "kitchen", "--timeout", "0.5")
    assert (result.returncode, "no hub has answered" in result.stderr) == (1, True)
