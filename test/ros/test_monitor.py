"""The real monitor process, told a story with known figures over DDS."""

import json
import subprocess
from contextlib import contextmanager

import pytest
import short_run
from caql_ros.control.messages import DONE
from live_run import LiveRun
from nav_msgs.msg import Odometry
from visualization_msgs.msg import MarkerArray

from caql_ros.bringup.process import node as node_process
from caql_ros.records.record import load_record
from caql_ros.ros import protocol
from caql_ros.ros.node import visitor
from caql_ros.ros.settings import Settings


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
    settings = Settings(short_run.CORRIDOR, tmp_path, backend="builtin", record=tmp_path / "record", seed=5)
    settings.save()
    # robot1 drives into robot2, backs off, and then hits the north wall.
    truth = [(2.0, 4.5), (2.8, 4.5), (2.8, 4.5), (2.0, 4.5), (2.0, 4.9), (2.0, 4.6), (2.0, 4.5)]
    with watching(node_process("ros.monitor", settings).command, tmp_path) as (run, shown):
        odoms = [run.node.create_publisher(Odometry, f"/{name}/odom", 10) for name in short_run.CORRIDOR.names]
        tell = protocol.sender(run.node, protocol.STEP, protocol.EVERY)
        steps = list(short_run.messages())
        for step in steps:
            tell(step)
        run.wait(lambda: shown and all(odom.get_subscription_count() for odom in odoms))
        for second, place in enumerate(truth):
            for publisher, (x, y) in zip(odoms, [place, (3.0, 4.5)], strict=True):
                odom = Odometry()
                odom.header.stamp = protocol.stamp(short_run.BEGAN + second)
                protocol.place(odom.pose.pose, (x, y, 0.0))
                publisher.publish(odom)
        run.wait(lambda: shown["robots", 1].pose.position.x == 3.0 and shown["guard_stops", 0].points)
        steps[-1].phase = DONE
        tell(steps[-1])
        run.wait(lambda: run.process.poll() is not None)
        assert run.process.returncode == 1, run.log
    assert "touched" in next(tmp_path.glob("*.error")).read_text()
    summary = json.loads(settings.summary_file.read_text())
    assert [summary[key] for key in ("laps", "steps", "contacts", "guard_stops")] == [1, 3, 2, 1]
    assert summary["min_separation"] == pytest.approx(0.2)
    assert len(shown["walls", 0].points) == 6 * len(short_run.CORRIDOR.floor.boxes)
    record = load_record(settings.record)
    assert (record.summary, record.options["seed"]) == (summary, 5)
    assert record.poses[:, 0, :2].tolist() == [list(place) for place in truth]
