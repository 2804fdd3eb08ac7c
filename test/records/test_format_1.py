"""A record that version 0.1.0 wrote opens whole. The expected figures are those that it printed and exported."""

import subprocess
import sys

import pytest
from PIL import Image

from caql_ros import InputError, load_record, load_team
from caql_ros.records import events as ev


def caql(*arguments):
    subprocess.run([sys.executable, "-m", "caql_ros", *arguments], check=True)


def test_it_loads_with_its_steps_and_the_events_that_they_show(old_record):
    record = load_record(old_record)
    assert (record.summary["laps"], record.summary["steps"], len(record.steps["step"])) == (2, 37, 37)
    assert record.poses.shape == (len((old_record / "poses.csv").read_text().splitlines()) - 1, 2, 3)
    assert record.of(ev.Lap) == [ev.Lap(36.8), ev.Lap(72.35)]
    assert [change.goal for change in record.of(ev.NewGoal) if change.robot == "robot1"] == [[2.5, 2.5], [0.5, 0.5]]
    assert len(record.of(ev.Arrival)) == 4
    assert load_team(record.policy_file).steps == 40


def test_it_exports_as_it_did(old_record):
    caql("export", old_record)
    assert (old_record / "laps.csv").read_text().split() == [
        "lap,finished,steps,seconds,reward,guard_stops,robot1_metres,robot2_metres",
        "1,1,19,36.8,-18.0,0,3.7999,3.6817",
        "2,1,18,35.55,-17.0,0,3.4199,3.4632",
    ]
    steps = (old_record / "steps.csv").read_text().split()
    assert len(steps) == 38
    assert steps[1].startswith("1,1,2.95,-1.0,0,0,0.5,0.5,0.5015,0.7112,2.5,2.5,N,N,0,")


def test_it_trains_animates_and_reports(old_record, tmp_path):
    caql("train", "room", "--from", old_record, "--out", tmp_path / "learned.npz")
    assert load_team(tmp_path / "learned.npz").steps == 37
    caql("animate", old_record, "--lap", "2", "--out", tmp_path / "lap.gif")
    with Image.open(tmp_path / "lap.gif") as animation:
        assert animation.n_frames == 76  # 35.55 s at six times the speed.
    caql("report", old_record, "--pictures", tmp_path / "pictures")
    assert "2 laps, 0 contacts, 0 guard stops" in (old_record / "report.html").read_text()
    assert {"run.gif", "stops.png", "values_robot1.png"} <= {path.name for path in (tmp_path / "pictures").iterdir()}


def test_a_guard_stop_in_it_becomes_an_event(old_record):
    path = old_record / "steps.jsonl"
    path.write_text(path.read_text().replace('"stops": ["", ""]', '"stops": ["", "a wall"]', 1))
    assert load_record(old_record).of(ev.GuardStop) == [ev.GuardStop(2.95, "robot2", "a wall")]


@pytest.mark.parametrize(("old", "new", "cause"), [("2.95", "NaN", "not a number"), ("[0, 0]", "[0, 7]", "unknown")])
def test_an_edit_of_its_steps_that_would_mislead_is_refused(old_record, old, new, cause):
    path = old_record / "steps.jsonl"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_record(old_record)
