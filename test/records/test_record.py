import csv
import json
import shutil

import numpy as np
import pytest
import short_day

from caql_ros import InputError, evaluate, load_scenario, parse_scenario, train
from caql_ros.records import events as ev
from caql_ros.records import timeline
from caql_ros.records.losses import losses, spot_name
from caql_ros.records.record import load_record
from caql_ros.records.recorder import Recorder
from caql_ros.records.tables import by_job, by_lap, by_robot, export_csv
from caql_ros.records.writer import check_free
from caql_ros.world.floor import WAIT, E, W


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return short_day.write(tmp_path_factory.mktemp("run"))


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "run")


@pytest.fixture(scope="module")
def record(original):
    return load_record(original)


def test_a_record_holds_the_run(record):
    assert record.scenario.digest == short_day.FLAT.digest
    assert (record.options["seed"], record.versions["numpy"]) == (7, np.__version__)
    assert (record.times[-1], record.poses.shape, record.poses[100, 0, 0]) == (60, (1201, 2, 3), 2)
    told = [event for event in record.events if not isinstance(event, ev.NewGoal | ev.ActivityChange | ev.Props)]
    assert json.dumps([vars(event) for event in told]) == json.dumps(
        [vars(event) | {"time": float(event.time)} for event in short_day.EVENTS]
    )
    assert (record.summary["longest_trip"], record.summary["jobs"]["done"]) == (30, 2)


def test_the_table_of_laps(record):
    assert by_lap(record) == {
        "lap": [1, 2],
        "finished": [1, 0],
        "seconds": [30, 30],
        "guard_stops": [1, 0],
        "ann_metres": [4, 4],
        "bob_metres": [0, 0],
    }


def test_standing_at_the_goals_after_the_last_lap_is_no_lap(tmp_path):
    with Recorder(short_day.FLAT, True, tmp_path) as recorder:
        for second in range(30):
            recorder.tick(second, np.ones((2, 3)) * [[1], [2]], [[1, 1], [2, 2]])
        recorder.add(ev.Lap(20))
    assert by_lap(load_record(tmp_path))["seconds"] == [20]


def test_the_table_of_jobs(record):
    jobs = by_job(record)
    assert list(zip(*(jobs[key] for key in ("places", "state", "waited", "took", "reason")), strict=True)) == [
        ("kitchen", "done", 0, 30, ""),
        ("dock", "done", 24, 20, ""),
        ("", "refused", None, None, "unreachable"),
    ]


def test_a_robots_day_adds_up_and_a_drop_outweighs_a_hold(record):
    seconds = {key.removesuffix("_seconds"): cells for key, cells in by_robot(record).items() if "seconds" in key}
    assert seconds == {
        "driving": [40, 0],
        "waiting": [10, 0],
        "blocked": [0, 5],
        "idle": [8, 35],
        "held": [2, 0],
        "dropped": [0, 20],
    }


def test_lost_time_is_found_where_it_was_lost(record):
    found = {loss.activity: (spot_name(record.scenario, loss.spot), loss.seconds) for loss in losses(record, 0.6)}
    assert (found["waiting"], found["held"]) == (("(3.0, 1.0)", 10), ("(1.0, 1.0), near dock", 2))


def test_goals_jobs_and_props_at_any_moment(record):
    times = np.array([5, 35, 55])
    assert np.array_equal(timeline.goals_at(record, times)[:, 0], [[5, 1], [1, 1], [np.nan] * 2], equal_nan=True)
    assert timeline.jobs_at(record, times) == [{"ann": "kitchen"}, {"ann": "dock"}, {}]
    scenes = [(scene.props.boxes, list(scene.keep_outs)) for scene in timeline.scenes_at(record, times)]
    assert scenes == [([], []), ([short_day.BOX], ["spill"]), ([short_day.BOX], [])]


def test_exported_text_is_no_formula(record, tmp_path):
    paths = export_csv(record, tmp_path)
    assert [path.name for path in paths] == ["laps.csv", "jobs.csv", "robots.csv", "events.csv"]
    assert [row["job"] for row in csv.DictReader(paths[1].read_text().splitlines())] == ["out", "'=back", "far"]


def test_moves_are_cut_out_of_the_poses_and_teach_a_team(record):
    steps = record.experience(short_day.FLAT)
    moves = steps.moves[:, 0]
    assert [int(move) for move in moves[np.diff(moves, prepend=-1) != 0]] == [E, WAIT, E, WAIT, W, WAIT]
    assert np.median((steps.after - steps.before)[moves == E, 0], axis=0) == pytest.approx([0.19, 0], abs=0.02)
    assert (steps.moves[:, 1] == WAIT).all()
    assert steps.after[steps.cut].tolist() == [pytest.approx([3, 1])]
    team = train(short_day.FLAT.with_goals(np.array([[5.0, 1.0], [4.0, 3.0]])), experience=steps)
    assert evaluate(team, 5, starts="scenario").success.all()


def test_what_a_robot_learned_is_kept(tmp_path):
    with Recorder(short_day.FLAT, True, tmp_path) as recorder:
        for value in (1, 2):
            recorder.keep_memory("bob", {"seconds": np.full(3, value)})
    record = load_record(tmp_path)
    assert (record.memory("ann"), record.memory("bob")["seconds"].tolist()) == ({}, [2, 2, 2])


def test_a_large_teams_poses_are_thinned_but_all_judged(tmp_path):
    robots = [{"name": f"r{k}", "model": "burger", "start": [1 + k, 1]} for k in range(20)]
    scenario = parse_scenario({"world": {"size": [22, 2]}, "robots": robots})
    with Recorder(scenario, True, tmp_path) as recorder:
        for tick in range(100):
            poses = np.c_[scenario.starts, np.zeros(20)]
            poses[7, 0] += 0.9 * (tick == 52)
            recorder.tick(tick / 20, poses, scenario.goals)
    record = load_record(tmp_path)
    assert record.times.tolist() == (np.arange(20) / 4).tolist()
    assert record.of(ev.Contact) == [ev.Contact(2.6, "r7", "r8")]


def test_a_killed_run_keeps_all_but_its_last_seconds(tmp_path):
    short_day.write(tmp_path, close=False)
    for name in ("events.jsonl", "poses.csv"):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    record = load_record(tmp_path)
    assert record.summary is None
    assert record.times[-1] >= 58
    assert len(record.of(ev.Hold)) == 2


def test_files_that_an_editor_saved_again_read_the_same(record, folder):
    for name in ("run.json", "events.jsonl", "poses.csv"):
        text = (folder / name).read_text()
        (folder / name).write_text(text.strip() if "json" in name else text, encoding="utf-8-sig", newline="\r\n")
    after = load_record(folder)
    assert (after.events, after.poses.tolist()) == (record.events, record.poses.tolist())


def test_a_run_that_never_began_has_empty_tables_and_teaches_nothing(tmp_path):
    Recorder(short_day.FLAT, True, tmp_path).close()
    record = load_record(tmp_path)
    assert (by_lap(record)["lap"], by_robot(record)["metres"]) == ([], [0, 0])
    with pytest.raises(InputError, match="no poses"):
        record.experience()


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("run.json", '"format": 2', '"format": 3', "format 3"),
        ("run.json", '"options"', "", "run.json: is damaged"),
        ("events.jsonl", "30.0", "NaN", "not a number"),
        ("events.jsonl", '"bob"', '"rob"', "no robot rob"),
        ("events.jsonl", "arrival", "arival", "events.jsonl: is damaged"),
        ("poses.csv", "ann_x,ann_y", "ann_y,ann_x", "columns"),
        ("poses.csv", "\n0.100,", "\n9.100,", "not in order"),
        ("poses.csv", "\n0.100,", "\n", "poses.csv: is damaged"),
    ],
)
def test_an_edit_that_would_mislead_is_refused(folder, name, old, new, cause):
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_record(folder)


def test_a_record_is_never_overwritten(folder):
    with pytest.raises(InputError, match="not empty"):
        check_free(folder)


def test_experience_is_refused_for_another_floor(record):
    with pytest.raises(InputError, match="another floor"):
        record.experience(load_scenario("room"))
