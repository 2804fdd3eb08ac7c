"""`caql replay`, as RViz hears it."""

import subprocess

import pytest
import short_day
from live_run import CAQL, LiveRun
from visualization_msgs.msg import Marker, MarkerArray

from caql_ros.ros import protocol
from caql_ros.ros.node import visitor


def replayed(folder, tmp_path):
    """By name and number, each marker that was shown, in order."""
    shown = {}

    def hear(view):
        for marker in view.markers:
            if marker.action == Marker.ADD:
                shown.setdefault((marker.ns, marker.id), []).append(marker)

    command = [*CAQL, "replay", str(folder), "--speed", "30"]
    with visitor("viewer") as node, (tmp_path / "log").open("w") as log, subprocess.Popen(command, stderr=log) as child:
        node.create_subscription(MarkerArray, protocol.MARKERS, hear, 100)
        run = LiveRun(node, child, log)
        try:
            run.wait(lambda: child.poll() is not None)
        finally:
            child.terminate()
        assert child.returncode == 0, run.log
    return shown


def test_places_jobs_and_areas_are_shown(tmp_path):
    shown = replayed(short_day.write(tmp_path / "run"), tmp_path)
    assert max(marker.pose.position.x for marker in shown["robots", 0]) == pytest.approx(5, abs=0.3)
    assert [shown["place_names", k][0].text for k in (0, 1)] == ["dock", "kitchen"]
    assert list(dict.fromkeys(marker.text for marker in shown["jobs", 0])) == ["kitchen", "dock"]
    assert not {("jobs", 1), ("goals", 1)} & shown.keys()
    assert [point.x for point in shown["guard_stops", 0][-1].points] == [3]
    for group, box in (("keep_out", short_day.KEEP_OUT), ("props", short_day.BOX)):
        assert {point.x for point in shown[group, 0][0].points} == {box[0], box[2]}


def test_a_record_of_format_1_is_replayed(old_record, tmp_path):
    shown = replayed(old_record, tmp_path)
    assert list(dict.fromkeys(marker.pose.position.x for marker in shown["goals", 0])) == [2.5, 0.5]
    assert max(marker.pose.position.y for marker in shown["robots", 0]) > 2.2
