import numpy as np
import pytest
from gliders import Gliders, lab, says
from scipy.spatial.distance import pdist

from caql_ros import InputError
from caql_ros.jobs.endless import EndlessGoals
from caql_ros.jobs.laps import Laps
from caql_ros.records import events
from caql_ros.world.scenario import Place
from caql_ros.world.scenario_file import parse_scenario


def lapping(limit=0, ada=None, bo=None):
    scenario = lab(ada or {"goal": [1, 2]}, bo or {"goal": [2, 3]})
    team = Gliders(scenario, Laps(scenario, limit))
    return team, team.dispatcher.routine


def test_a_lap_ends_when_all_are_near_their_goals_at_once_and_the_next_leads_back():
    team, laps = lapping(limit=2)
    team.run(10)
    team.poses[0, 1], team.stuck[0] = 1.5, says("WAITING")  # It was there, and has stepped aside.
    team.run(10)
    assert (laps.laps, team.dispatcher.goals.tolist()) == (0, [[1, 2], [2, 3]])
    team.stuck.clear()
    assert team.until(lambda: laps.laps) == pytest.approx(1.5, abs=0.11)
    assert team.dispatcher.goals.tolist() == [[1, 1], [5, 3]]
    team.run(100)
    assert (laps.finished, len(team.of(events.Lap)), len(team.of(events.Arrival))) == (True, 2, 4)
    assert not team.of(events.JobChange)


def test_a_team_with_nowhere_to_go_counts_no_laps_unless_it_has_a_limit():
    for limit in (0, 2):
        team, laps = lapping(limit, {"goal": [1, 1]}, {"goal": [5, 3]})
        team.run(5)
        assert laps.laps == limit


def test_a_patrol_goes_round_dwells_and_takes_a_detour():
    team, laps = lapping(ada={"stations": ["kitchen", [2, 3]], "dwell": 4}, bo={"goal": [5, 2.5]})
    assert team.until(lambda: laps.laps) == pytest.approx(9 + 4 + 4 + 4, abs=0.5)
    detour = team.dispatcher.goal_pose(0, Place(2, 2))
    team.finish(detour)
    assert (team.poses[0, :2].tolist(), team.dispatcher.goals[0].tolist(), laps.laps) == ([2, 2], [1, 3], 1)


def test_a_new_goal_replaces_that_end_of_the_lap_for_good():
    team, laps = lapping()
    for place, message in (
        (Place(6, 2), "inside a wall"),
        (Place(2, 2.9), "of bo's goal"),
        (Place(np.nan, 1), "finite"),
    ):
        with pytest.raises(InputError, match=message):
            team.dispatcher.goal_pose(0, place)
    assert team.dispatcher.goal_pose(0, Place(3, 1, 1.0)) is None
    team.until(lambda: laps.laps == 2)
    assert (team.dispatcher.goals[0].tolist(), team.dispatcher.headings[0]) == ([3, 1], None)


def test_a_users_job_comes_first_and_the_lap_waits_for_it():
    team, laps = lapping()
    assert (team.finish(team.dispatcher.submit(["store"])).state, laps.laps) == ("done", 0)
    team.until(lambda: laps.laps)


def test_laps_go_on_without_a_silent_robot_and_it_rejoins():
    team, laps = lapping()
    team.stuck[1] = None
    team.until(lambda: laps.laps == 2)
    team.stuck.clear()
    team.until(lambda: laps.laps == 3)
    assert team.poses[1, 0] == pytest.approx(2.2, abs=0.03)


def test_a_lap_with_no_way_fails_in_the_pilots_words_but_not_for_an_area_that_may_be_lifted():
    team, laps = lapping()
    team.stuck[0] = says("NO_WAY", "ada and bo cannot pass at (2, 2)")
    team.dispatcher.keep_out("spill", [3, 0, 4, 1])
    team.run(200)
    assert not laps.failure
    team.dispatcher.keep_out("spill", None)
    team.run(2)
    assert laps.failure == "lap 1 cannot finish: ada and bo cannot pass at (2, 2)"


def test_a_lap_fails_only_when_no_robot_that_it_waits_for_makes_progress():
    team, laps = lapping()
    team.stuck = {0: says("WAITING"), 1: says("WAITING")}
    team.run(250)
    team.poses[1, 0] -= 0.5
    assert team.until(lambda: laps.failure) == pytest.approx(300, abs=3)
    assert "ada has made no progress towards (1.00, 2.00)" in laps.failure


def dealt(world, count):
    robots = [{"name": f"r{k}", "model": "burger", "start": [0.3 + 0.6 * k, 0.3]} for k in range(3)]
    scenario = parse_scenario({"world": world, "robots": robots})
    routine = EndlessGoals(scenario, seed=1)
    return scenario, np.array([[routine.next_job(k).stops[0].place.point for k in range(3)] for _ in range(count)])


SHELVED = {"size": [3.0, 1.8], "obstacles": [[0.6, 0.6, 1.2, 1.2], [1.8, 0, 2.4, 1.8]]}  # The last column is shut off.


def test_endless_goals_are_uniform_over_the_cells_that_no_teammate_is_bound_for():
    _, goals = dealt({**SHELVED, "cell": 0.6}, 800)
    cells, counts = np.unique((goals.reshape(-1, 2) / 0.6 - 0.5).round(6), axis=0, return_counts=True)
    assert cells.tolist() == [[x, y] for x in range(3) for y in range(3) if (x, y) != (1, 1)]
    assert counts == pytest.approx(300, rel=0.15)
    assert min(pdist(each).min() for each in goals) > 0.59


def test_without_cells_they_cover_the_free_floor():
    scenario, goals = dealt(SHELVED, 200)
    assert scenario.floor.distance(goals).min() >= 0.174 - 1e-5
    assert min(pdist(each).min() for each in goals) >= 0.348 - 1e-5
    assert [*goals.min((0, 1)), *goals.max((0, 1))] == pytest.approx([0.174, 0.174, 1.626, 1.626], abs=0.03)


def test_an_endless_goal_follows_each_arrival_and_one_with_no_way_is_given_up():
    scenario = lab()
    team = Gliders(scenario, EndlessGoals(scenario))
    team.stuck[1] = says("NO_WAY", "shut in")
    team.run(130)
    assert len(team.of(events.Arrival)) >= 5
    assert (team.dispatcher.routine.given_up, team.dispatcher.routine.last_given_up) == (2, "shut in")
