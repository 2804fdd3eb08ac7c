"""The real monitor process, told a story with known figures over DDS."""

import json
import subprocess
from contextlib import contextmanager

import pytest
from live_run import LiveRun
from nav_msgs.msg import Odometry
from run_state import armed_state
from visualization_msgs.msg import MarkerArray

from caql_ros import load_scenario
from caql_ros.bringup.process import node as node_process
from caql_ros.messages import News
from caql_ros.records.record import load_record
from caql_ros.ros import protocol
from caql_ros.ros.node import visitor
from caql_ros.ros.settings import SUMMARY, Settings

CORRIDOR, BEGAN = load_scenario("corridor"), 100.0


@contextmanager
def watching(command, tmp_path):
    """The process, and the latest marker of each name that it has shown."""
    shown = {}
    with (
        visitor("story") as node,
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(command, stderr=log) as process,
    ):
        node.create_subscription(
            MarkerArray, protocol.MARKERS, lambda view: shown.update({(m.ns, m.id): m for m in view.markers}), 10
        )
        try:
            yield LiveRun(node, process, log), shown
        finally:
            process.terminate()


def test_contacts_come_from_true_poses_whatever_the_hub_says(tmp_path):
    settings = Settings(CORRIDOR, tmp_path, backend="builtin", record=tmp_path / "record", seed=5)
    settings.save()
    # robot1 drives into robot2, backs off, and then hits the north wall.
    truth = [(2.0, 4.5), (2.8, 4.5), (2.8, 4.5), (2.0, 4.5), (2.0, 4.9), (2.0, 4.6), (2.0, 4.5)]
    with watching(node_process("ros.monitor", settings).command, tmp_path) as (run, shown):
        odoms = [run.node.create_publisher(Odometry, f"/{name}/odom", 10) for name in CORRIDOR.names]
        tell = protocol.sender(run.node, protocol.RUN, protocol.LATCHED)
        tell(armed_state(CORRIDOR, began=BEGAN))
        tell_news = protocol.sender(run.node, protocol.EVENTS, protocol.EVERY)
        tell_news(News([{"kind": "guard_stop", "time": BEGAN + 1, "robot": "robot1"}]))
        run.wait(lambda: shown and all(odom.get_subscription_count() for odom in odoms))
        for second, place in enumerate(truth):
            for publisher, (x, y) in zip(odoms, [place, (3.0, 4.5)], strict=True):
                odom = Odometry()
                odom.header.stamp = protocol.stamp(BEGAN + second)
                protocol.place(odom.pose.pose, (x, y, 0.0))
                publisher.publish(odom)
        run.wait(lambda: shown["robots", 1].pose.position.x == 3.0 and shown["guard_stops", 0].points)
        tell_news(News([{"kind": "lap", "time": BEGAN + 6}]))
        tell(armed_state(CORRIDOR, began=BEGAN, ended=BEGAN + 6, phase="done", lap=1))
        run.wait(lambda: run.process.poll() is not None)
        assert run.process.returncode == 1, run.log
        assert "robot1 touched robot2 at 1.0 s" in run.log
    summary = json.loads((tmp_path / SUMMARY).read_text())
    assert [summary[key] for key in ("laps", "seconds", "contacts", "guard_stops")] == [1, 6, 2, 1]
    assert summary["min_separation"] == pytest.approx(0.2)
    assert len(shown["walls", 0].points) == 6 * len(CORRIDOR.floor.boxes)
    record = load_record(settings.record)
    assert (record.summary, record.options["seed"]) == (summary, 5)
    assert record.poses[:, 0, :2].tolist() == [list(place) for place in truth]
