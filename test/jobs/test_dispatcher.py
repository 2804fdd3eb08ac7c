import math

import numpy as np
import pytest
from gliders import Gliders, lab, says

from caql_ros import InputError
from caql_ros.jobs.job import Stop
from caql_ros.jobs.laps import Laps
from caql_ros.records import events
from caql_ros.world.scenario import Place


@pytest.fixture
def team():
    scenario = lab(ada={"home": "dock"})
    return Gliders(scenario, Laps(scenario))


def test_a_job_visits_its_places_in_turn_dwells_faces_and_stays(team):
    job = team.dispatcher.submit([("kitchen", 7), "desk"], "ada")
    team.until(lambda: job.state == "under_way")
    assert team.poses[0, :2] == pytest.approx([1, 3])
    assert team.until(lambda: job.served == 1) == pytest.approx(7, abs=0.2)
    team.finish(job)
    team.run(30)
    assert team.poses[0] == pytest.approx([5, 1, math.pi / 2])
    assert np.isnan(team.dispatcher.goals).all()
    assert [state for state, _ in team.history(job)] == ["queued", "assigned", "under_way", "under_way", "done"]
    assert (len(team.of(events.Arrival)), team.of(events.Lap), job.reason) == (2, [], "")


def test_a_job_goes_to_the_robot_that_finishes_it_soonest_though_that_one_is_busy(team):
    send = team.dispatcher.submit
    assert team.finish(send([Place(4.5, 3)])).robot == "bo"
    first, near, far = send(["kitchen"], "ada"), send([Place(1, 3.5)]), send([Place(5, 2)])
    team.run(1)
    assert [(job.state, job.robot) for job in (first, near, far)] == [
        ("assigned", "ada"),
        ("queued", ""),
        ("assigned", "bo"),
    ]
    assert team.finish(near).robot == "ada"


def test_a_job_does_not_wait_long_for_a_robot_that_is_held_up(team):
    team.dispatcher.submit([Place(1, 2.5)], "ada")
    near = team.dispatcher.submit(["kitchen"])
    team.stuck[0] = says("BLOCKED")
    assert (team.finish(near).robot, near.waited < 20) == ("bo", True)


def test_only_a_robot_that_fits_is_sent(team):
    assert team.finish(team.dispatcher.submit(["store"])).robot == "ada"


@pytest.mark.parametrize(
    ("stops", "robot", "reason", "text"),
    [
        (["kitchn"], None, "unknown_place", "Did you mean 'kitchen'"),
        (["kitchen"], "adda", "unknown_robot", "Did you mean 'ada'"),
        (["store"], "bo", "unreachable", "bo's goal 'store'"),
        (["desk", Place(6, 2)], None, "unreachable", "inside a wall"),
        ([Place(math.nan, 2)], None, "bad_request", "not a finite"),
        ([Stop(Place(1, 2), math.inf)], None, "bad_request", "a dwell is"),
        ([], None, "bad_request", "1 to 100 places"),
    ],
)
def test_a_refusal_has_a_code_and_names_the_cause(team, stops, robot, reason, text):
    job = team.dispatcher.submit(stops, robot)
    assert (job.state, job.reason) == ("refused", reason)
    assert text in job.text


def test_a_request_that_is_repeated_is_one_job(team):
    team.finish(team.dispatcher.submit(["kitchen"], id="tea"))
    assert team.dispatcher.submit(["kitchen"], id="tea").state == "done"
    assert not team.dispatcher.ledger.open


def test_cancelling_stops_the_robot_and_frees_it_for_the_next(team):
    first, second, third = (team.dispatcher.submit([place], "ada") for place in ("desk", "store", "kitchen"))
    team.run(2)
    assert [team.dispatcher.cancel(job.id).reason for job in (second, first)] == ["cancelled"] * 2
    assert np.isnan(team.dispatcher.goals[0]).all()
    assert team.finish(third).state == team.dispatcher.cancel(third.id).state == "done"
    assert team.dispatcher.cancel("nothing") is None


def test_a_drop_outs_job_is_passed_on_before_it_begins_and_fails_after(team):
    job = team.dispatcher.submit(["dock", "kitchen"])
    team.run(1)
    team.stuck[0] = None
    team.until(lambda: job.served)
    team.dispatcher.drop(1)
    team.run(1)
    assert team.history(job)[1:] == [
        ("assigned", "ada"),
        ("queued", ""),
        ("assigned", "bo"),
        *[("under_way", "bo")] * 2,
        ("failed", "bo"),
    ]
    assert (job.reason, job.text) == ("robot_out", "bo was dropped by the operator")
    assert team.dispatcher.submit(["desk"], "ada").reason == "robot_out"
    waiting = team.dispatcher.submit(["desk"])
    team.run(100)
    del team.stuck[0]
    assert (team.finish(waiting).state, waiting.robot) == ("done", "ada")
    assert [(e.robot, e.dropped) for e in team.of(events.Drop)] == [("ada", True), ("bo", True), ("ada", False)]


def test_a_job_for_which_no_robot_comes_back_fails(team):
    job = team.dispatcher.submit(["store"])
    team.stuck[0] = None
    assert (team.finish(job).state, job.reason) == ("failed", "robot_out")


def test_a_low_battery_sends_a_robot_home_until_it_recovers(team):
    job = team.dispatcher.submit(["kitchen", "desk"], "ada")
    team.until(lambda: job.served)
    team.dispatcher.battery(0, True, 0.1)
    other = team.finish(team.dispatcher.submit(["kitchen"]))
    team.run(400)
    assert (job.state, job.reason, other.robot) == ("failed", "battery_low", "bo")
    assert team.poses[0] == pytest.approx([0.5, 2, math.pi])
    team.dispatcher.battery(0, False, 0.9)
    assert team.finish(team.dispatcher.submit(["store"])).state == "done"
    assert [event.low for event in team.of(events.Battery)] == [True, False]


@pytest.mark.parametrize(
    ("status", "seconds"), [(None, 10), (says("NO_WAY"), 50), (says("BLOCKED"), 280), (says("JAM"), 900)]
)
def test_trouble_that_clears_fails_no_job(team, status, seconds):
    job = team.dispatcher.submit(["kitchen"], "ada")
    for _ in range(2):
        team.run(3)
        team.stuck[0] = status
        team.run(seconds)
        team.stuck.clear()
    assert team.finish(job).state == "done"


@pytest.mark.parametrize(
    ("activity", "reason"), [("NO_WAY", "no_way"), ("BLOCKED", "no_progress"), ("JAM", "no_progress")]
)
def test_trouble_that_lasts_fails_the_job_in_the_pilots_words(team, activity, reason):
    job = team.dispatcher.submit(["kitchen"], "ada")
    team.stuck[0] = says(activity, "a box is in the door")
    assert (team.finish(job).state, job.reason) == ("failed", reason)
    assert job.text.endswith("a box is in the door")


def test_another_robot_tries_where_one_finds_no_way(team):
    job = team.dispatcher.submit(["kitchen"])
    team.stuck[0] = says("NO_WAY")
    assert (team.finish(job).state, job.robot) == ("done", "bo")


def test_waiting_in_line_behind_a_long_dwell_is_not_a_stall(team):
    team.dispatcher.submit([("kitchen", 500)], "ada")
    second = team.dispatcher.submit(["kitchen"], "bo")
    team.stuck[1] = says("WAITING")
    team.run(500)
    team.stuck.clear()
    assert team.finish(second).state == "done"


def test_no_patience_runs_out_while_the_team_is_stopped(team):
    job = team.dispatcher.submit(["kitchen"], "ada")
    team.run(1)
    team.running, team.stuck = False, {0: None}
    team.run(400)
    team.running, team.stuck = True, {}
    assert team.finish(job).state == "done"


def test_a_newer_goal_replaces_the_last_and_lets_a_delivery_finish(team):
    delivery = team.dispatcher.submit(["kitchen"], "ada")
    team.run(1)
    older, newer = (team.dispatcher.goal_pose(0, Place(x, 2, 1.0)) for x in (2, 3))
    team.finish(newer)
    assert [delivery.state, older.state, older.reason, newer.state] == ["done", "cancelled", "preempted", "done"]
    assert team.poses[0] == pytest.approx([3, 2, 1])


def test_keep_out_areas_come_and_go(team):
    dispatcher = team.dispatcher
    dispatcher.keep_out("spill", [0, 2.5, 2, 4])
    assert dispatcher.keep_out_boxes.tolist() == [[0, 2.5, 2, 4]]
    assert dispatcher.submit(["kitchen"]).reason == "keep_out"
    for box, message in (
        ([2, 0, 1, 1], "each minimum below"),
        ([20, 0, 21, 1], "outside the floor"),
        (None, "'spill'"),
    ):
        with pytest.raises(InputError, match=message):
            dispatcher.keep_out("spil", box)
    dispatcher.keep_out("spill", None)
    assert team.finish(dispatcher.submit(["kitchen"])).state == "done"
    assert [event.box for event in team.of(events.KeepOut)] == [(0, 2.5, 2, 4), None]


def test_the_soonest_robot_is_judged_by_its_path_and_not_through_walls():
    team = Gliders(lab(ada={"start": [6.4, 3.5]}, bo={"start": [3.5, 3.5]}))
    assert team.finish(team.dispatcher.submit([Place(5.5, 3.5)])).robot == "bo"
