import csv
import json

import numpy as np
import pytest
import short_run

from caql_ros import InputError, load_scenario
from caql_ros.records.record import load_record
from caql_ros.records.summary import summary_line
from caql_ros.records.tables import by_lap, export_csv
from caql_ros.records.writer import check_free


@pytest.fixture
def folder(tmp_path):
    return short_run.write(tmp_path / "run")


def test_repeated_messages_count_once(folder):
    summary = load_record(folder).summary
    assert summary.pop("wall_seconds") >= 0
    assert summary == {
        "laps": 1,
        "steps": 3,
        "contacts": 0,
        "guard_stops": 1,
        "min_separation": 3.0,
        "sim_seconds": 6.0,
    }


def test_real_robots_have_no_contact_count(tmp_path):
    summary = load_record(short_run.write(tmp_path, truthful=False)).summary
    assert summary["contacts"] is None
    assert summary_line(summary).startswith("1 lap, contacts not measured, 1 guard stop (6.0 s;")


def test_a_record_holds_the_run(folder):
    record = load_record(folder)
    assert record.scenario.digest == short_run.CORRIDOR.digest
    assert (record.options["seed"], record.versions["numpy"]) == (7, np.__version__)
    assert record.times.tolist() == [0, 2, 4, 6]
    assert record.poses.tolist() == short_run.POSES
    assert record.steps["reward"].tolist() == [-1, record.scenario.rewards.crash, -1]
    steps = record.experience(load_scenario("corridor"))
    assert steps.moves.tolist() == short_run.MOVES
    assert steps.cut.tolist() == [[False, False], [False, True], [False, False]]
    assert steps.after[0].tolist() == steps.before[1].tolist() == [[4.2, 4.5], [0.8, 4.5]]


def test_tables_by_step_and_by_lap(folder):
    steps, laps = (
        list(csv.DictReader(path.read_text().splitlines())) for path in export_csv(load_record(folder), folder)
    )
    assert [(row["robot2_move"], row["robot2_stop"]) for row in steps] == [("W", ""), ("W", "a wall"), ("wait", "")]
    figures = [
        [row[key] for key in ("lap", "finished", "steps", "seconds", "guard_stops", "robot2_metres")] for row in laps
    ]
    assert figures == [["1", "1", "2", "4.0", "1", "0.35"], ["2", "0", "1", "2.0", "0", "0.0"]]


def test_a_killed_run_keeps_its_whole_lines(folder):
    for name in ("steps.jsonl", "poses.csv"):
        (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    record = load_record(folder)
    assert (len(record.steps["step"]), len(record.times)) == (2, 3)


def test_files_that_an_editor_saved_again_read_the_same(folder):
    before = load_record(folder)
    for name in ("run.json", "steps.jsonl", "poses.csv"):
        text = (folder / name).read_text()
        (folder / name).write_text(text.strip() if "json" in name else text, encoding="utf-8-sig", newline="\r\n")
    after = load_record(folder)
    assert (by_lap(after), after.poses.tolist()) == (by_lap(before), before.poses.tolist())


def test_a_run_without_steps_has_empty_tables_and_teaches_nothing(folder):
    (folder / "steps.jsonl").write_text("")
    record = load_record(folder)
    assert by_lap(record)["lap"] == []
    with pytest.raises(InputError, match="no finished step"):
        record.experience()


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("steps.jsonl", "4.2", "NaN", "not a number"),
        ("steps.jsonl", "[2, 3]", "[2, 7]", "move is unknown"),
        ("poses.csv", "robot1_x,robot1_y", "robot1_y,robot1_x", "columns"),
    ],
)
def test_an_edit_that_would_mislead_is_refused(folder, name, old, new, cause):
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_record(folder)


def test_a_record_is_never_overwritten(folder):
    with pytest.raises(InputError, match="not empty"):
        check_free(folder)


def test_experience_is_refused_for_another_floor(folder):
    with pytest.raises(InputError, match="another floor"):
        load_record(folder).experience(load_scenario("room"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("run.json", "{", "run.json: is damaged"),
        ("run.json", json.dumps({"format": 2}), "format 2"),
        ("steps.jsonl", '{"step": 1}\n', "steps.jsonl: is damaged"),
        ("poses.csv", "time\n1,2\n", "poses.csv: is damaged"),
    ],
)
def test_a_damaged_file_is_named(folder, name, content, cause):
    (folder / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        load_record(folder)
