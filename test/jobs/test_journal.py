import gc

import numpy as np
import pytest
from gliders import Gliders, lab

from caql_ros.errors import RunError
from caql_ros.jobs.dispatcher import Dispatcher
from caql_ros.jobs.job import Job
from caql_ros.jobs.journal import Journal
from caql_ros.jobs.laps import Laps
from caql_ros.records import events
from caql_ros.world.scenario import Place


def restart(team, path):
    """The old dispatcher is not told, as when its process is killed, and the new one's clock starts afresh."""
    scenario = team.dispatcher.scenario
    team.dispatcher, team.now = Dispatcher(scenario, Laps(scenario), Journal(path)), 0.0


def test_no_job_is_lost_and_no_stop_is_served_twice_however_often_the_hub_dies(tmp_path):
    team, rng = Gliders(lab(), None, Journal(tmp_path / "jobs.db")), np.random.default_rng(0)
    for number in range(12):
        team.dispatcher.submit(["kitchen", "desk"], id=f"job{number}")
    while team.dispatcher.ledger.open:
        team.run(rng.uniform(0.1, 15))
        restart(team, tmp_path / "jobs.db")
        team.dispatcher.submit(["kitchen", "desk"], id=f"job{rng.integers(12)}")
    assert (team.dispatcher.ledger.endings, len(team.of(events.Arrival))) == ({"done": 12}, 24)
    assert all(team.dispatcher.job(f"job{number}").seconds > 25 for number in range(12))


def test_laps_goals_areas_drops_and_batteries_survive(tmp_path):
    scenario = lab(ada={"goal": "kitchen"}, bo={"home": [4, 1]})
    team = Gliders(scenario, Laps(scenario), Journal(tmp_path / "jobs.db"))
    team.until(lambda: team.dispatcher.routine.laps == 3)
    team.dispatcher.goal_pose(0, Place(2, 2))
    team.dispatcher.keep_out("spill", [3, 3, 4, 4])
    team.dispatcher.battery(1, True)
    restart(team, tmp_path / "jobs.db")
    assert (team.dispatcher.routine.laps, team.dispatcher.goals.tolist()) == (3, [[2, 2], [4, 1]])
    assert team.dispatcher.keep_out_boxes.tolist() == [[3, 3, 4, 4]]
    team.dispatcher.drop(0)
    restart(team, tmp_path / "jobs.db")
    assert team.dispatcher.submit(["desk"], "ada").reason == "robot_out"


def test_ended_jobs_leave_memory_and_are_still_known():
    def jobs_in_memory():
        gc.collect()
        return sum(type(each) is Job for each in gc.get_objects())

    team, before = Gliders(lab()), jobs_in_memory()
    for number in range(200):
        team.finish(team.dispatcher.submit([Place(1, 1)], id=str(number)))
    assert jobs_in_memory() <= before
    assert team.dispatcher.job("0").state == "done"


def test_a_journal_that_cannot_be_kept_says_where(tmp_path):
    with pytest.raises(RunError, match=r"missing/jobs\.db: the jobs cannot be kept"):
        Journal(tmp_path / "missing" / "jobs.db")
