import json
import tracemalloc

import numpy as np
import pytest

from caql_ros import load_scenario
from caql_ros.records import events as ev
from caql_ros.records import recorder as recording
from caql_ros.records.recorder import Recorder
from caql_ros.records.summary import summary_line

ROOM = load_scenario("room")
GOALS = [[4.0, 1.0], [np.nan, np.nan]]


def drive(recorder, began, seconds, x, goals=GOALS, other=(1.0, 2.0, 0.0)):
    """robot1 is at x(t) on the line y = 1."""
    for t in np.arange(round(seconds * 20)) / 20:
        recorder.tick(began + t, [[x(t), 1.0, 0.0], other], goals)


def written(folder):
    return [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]


def test_laps_and_goals_are_timed_from_the_first_tick():
    recorder = Recorder(ROOM, True)
    for lap, (began, seconds) in enumerate([(100, 10), (110, 20), (130, 30.05)]):
        drive(recorder, began, seconds, lambda t: 1 + t / 20, [[4.0, 1.0 + lap], GOALS[1]])
        recorder.add(ev.Arrival(began + int(seconds), "robot1"))
        recorder.add(ev.Lap(began + int(seconds)))
    summary = recorder.close()
    expected = {"laps": 3, "median_lap": 20, "goals": 3, "goals_per_minute": 3, "seconds": 60, "longest_trip": 30}
    assert summary.items() >= expected.items()
    assert summary_line(summary).startswith("3 laps, 0 contacts, 0 guard stops (60.0 s simulated")


def test_only_standing_short_of_a_goal_is_a_wait():
    recorder = Recorder(ROOM, True)
    drive(recorder, 0, 7, lambda t: 1 + 0.02 * np.sin(9 * t))
    drive(recorder, 7, 15, lambda t: 1 + 0.2 * t)
    drive(recorder, 22, 30, lambda t: 4.0)
    assert recorder.summary()["longest_wait"] == pytest.approx(7.5, abs=0.3)


def test_a_contact_is_an_event_that_names_both_sides(tmp_path):
    with Recorder(ROOM, True, tmp_path) as recorder:
        drive(recorder, 50, 3, lambda t: 1.0 if t < 1 else 1.95, other=(2.0, 1.0, 0.0))
        drive(recorder, 53, 1, lambda t: 0.01, other=(np.inf,) * 3)
    contacts = [(row["time"], row["robot"], row["other"]) for row in written(tmp_path) if row["event"] == "contact"]
    assert contacts == [(1, "robot1", "robot2"), (3, "robot1", "wall")]
    assert json.loads((tmp_path / "run.json").read_text())["summary"]["contacts"] == 2


def test_estimated_poses_count_no_contacts():
    recorder = Recorder(ROOM, False)
    drive(recorder, 0, 1, lambda t: 0.01)
    assert recorder.summary()["contacts"] is None


def test_each_job_ends_once_however_often_the_hub_repeats_it():
    recorder = Recorder(ROOM, True)
    for job, state in 2 * [("a", "queued"), ("a", "active"), ("a", "done"), ("b", "failed"), ("c", "queued")]:
        recorder.add(ev.JobChange(0, job, state))
    assert recorder.summary()["jobs"] == {"done": 1, "failed": 1, "refused": 0, "cancelled": 0, "open": 1}
    assert summary_line(recorder.summary()).startswith("1 job done, 1 failed, 1 open, 0 contacts")


def test_only_changes_of_goal_activity_and_props_are_written(tmp_path):
    recorder = Recorder(ROOM, True, tmp_path)
    for t in np.arange(100) / 20:
        recorder.tick(t, np.c_[ROOM.starts, [0, 0]], GOALS if t < 3 else np.full((2, 2), np.nan))
        recorder.activity(t, 0, "driving" if t < 2 else "waiting", f"at {t}")
        recorder.props(t, [[1, 1, 2, 2]] if t < 4 else [], [], [])
    assert [(row["time"], row["event"]) for row in written(tmp_path)] == [
        (0, "new_goal"),
        (0, "activity_change"),
        (0, "props"),
        (2, "activity_change"),
        (3, "new_goal"),
        (4, "props"),
    ]


def test_memory_does_not_grow_with_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "JOBS_REMEMBERED", 50)
    recorder, used = Recorder(ROOM, True, tmp_path), []
    tracemalloc.start()
    for job in range(1000):
        drive(recorder, job / 5, 0.2, lambda t: 1.0, [[job, 1.0], GOALS[1]])
        for event in (ev.JobChange(job, str(job), "queued"), ev.JobChange(job, str(job), "done")):
            recorder.add(event)
        recorder.add(ev.GuardStop(job, "robot1"))
        if job in (499, 999):
            used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 30_000
