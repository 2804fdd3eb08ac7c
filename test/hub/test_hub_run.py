import numpy as np
import open_floor
import pytest

from caql_ros.errors import InputError
from caql_ros.hub.run import Course, Run
from caql_ros.jobs.journal import Journal
from caql_ros.messages import Hold, Membership, Phase, Report, Status
from caql_ros.motion.unicycle import TICK
from caql_ros.records import events as ev
from caql_ros.world.scenario import Place

SCENARIO = open_floor.load(ros={"patience": 15})
NO_SCAN = {"hold": Hold.SENSING, "why": "no scan"}


class Team:
    """Speaks to a run for two robots, whose clocks are an hour apart."""

    def __init__(self, armed=True, journal=None, silent=(), **course):
        self.now, self.events, self.course, self.journal = 0.0, [], Course(**course), journal
        self.restart()
        self.go(silent=silent)
        if armed:
            assert self.run.arm(self.now) == ""

    def restart(self):
        self.run = Run(SCENARIO, self.course, Journal(self.journal))
        self.state = self.run.state

    def go(self, seconds=TICK, at=SCENARIO.starts, silent=(), problem="", **of_b):
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            for k in {0, 1} - set(silent):
                fields = {"scenario": SCENARIO.digest, "run": self.state.run, "hold": Hold.NONE} | (of_b if k else {})
                self.run.roster[k].hear(Status(time=self.now + 3600 * k, pose=(*at[k], 0.0), **fields), self.now)
                self.run.roster[k].report = Report("driving", problem=problem)
            self.events += self.run.tick(self.now)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


def test_a_real_run_waits_to_be_armed_and_a_simulation_does_not():
    assert [Team(armed=False, unattended=each).state.armed for each in (False, True)] == [False, True]


@pytest.mark.parametrize(
    ("trouble", "named"),
    [
        ({"silent": [1]}, "b: no word from its guard on /b/guard"),
        ({"run": "older"}, "b: its guard does not hear this hub"),
        (NO_SCAN, "b: no scan"),
    ],
)
def test_arming_names_what_it_waits_for(trouble, named):
    team = Team(armed=False)
    team.go(1, **trouble)
    assert (team.run.arm(team.now), team.state.why, team.state.armed) == (named, named, False)


@pytest.mark.parametrize(
    "trouble", [{"silent": [1]}, NO_SCAN, {"hold": Hold.FAULT, "why": "a jump", "fault": "a jump"}]
)
def test_a_robot_in_trouble_is_stranded_alone_and_rejoins(trouble):
    team = Team()
    team.go(0.5, **trouble)
    assert team.state.stranded == [False, False]
    team.go(20, **trouble)
    assert (team.state.phase, team.state.stranded, team.state.why[:3]) == (Phase.DRIVING, [False, True], "b: ")
    seen = trouble is NO_SCAN
    assert (np.isfinite(team.run.poses[1]).all(), team.state.last_seen[1]) == (seen, None if seen else (2.5, 1.5, 0))
    team.go(2)
    assert (team.state.stranded, team.state.last_seen, team.state.why) == ([False] * 2, [None] * 2, "")
    assert [(hold.robot, hold.held) for hold in team.of(ev.Hold)] == [("b", True), ("b", False)]
    assert [drop.dropped for drop in team.of(ev.Drop)] == [True, False]


def test_arming_an_armed_team_counts_only_where_a_robot_has_a_fault():
    team = Team()
    assert (team.run.arm(team.now), team.state.arming) == ("", 1)
    team.go(hold=Hold.FAULT, fault="a jump")
    assert (team.run.arm(team.now), team.state.arming) == ("", 2)


def test_a_robot_that_was_never_seen_is_dropped_only_with_a_word_on_where_it_is():
    team = Team(armed=False, silent=[1], laps=1)
    with pytest.raises(InputError, match="has not been seen"):
        team.run.enlist(1, Membership.DROPPED)
    for nowhere in [(7.0, 1.0), (np.nan, 1.0)]:
        with pytest.raises(InputError, match="in a wall or off the floor"):
            team.run.enlist(1, Membership.PLACED, nowhere)
    team.run.enlist(1, Membership.PLACED, (1.0, 2.5))
    with pytest.raises(InputError, match="last robot"):
        team.run.enlist(0, Membership.GONE)
    assert team.run.arm(team.now) == ""
    team.go(at=[(1.0, 1.5), (2.5, 1.5)])  # What a robot that has been carried says of its place does not count.
    assert team.state.last_seen[1] == [1.0, 2.5, 0.0] and np.isnan(team.run.poses[1]).all()
    team.go(at=SCENARIO.goals, silent=[1])
    assert team.state.phase is Phase.DONE


@pytest.mark.parametrize(("away", "armed"), [(5, True), (31, False)])
def test_a_hub_that_starts_again_has_the_same_run_and_stays_armed_unless_it_was_long_away(tmp_path, away, armed):
    team = Team(journal=tmp_path / "jobs.db")
    team.go()
    team.go(at=SCENARIO.goals)
    team.go(2, at=SCENARIO.goals, silent=[1])
    before, job = team.state, team.run.dispatcher.submit([Place(1.5, 0.5)], "a")
    team.restart()
    team.now += away
    team.go(at=SCENARIO.goals, silent=[1])
    assert (team.state.run, team.state.arming, team.state.lap, team.state.armed) == (before.run, 1, 1, armed)
    assert team.state.last_seen[1] == [0.5, 1.5, 0.0] and not team.run.dispatcher.job(job.id).ended


def test_a_hub_that_was_suspended_does_not_blame_the_robots_for_its_silence():
    team = Team()
    team.go()
    team.now += 20
    team.go(silent=[0, 1])
    team.go(2)
    assert team.state.armed and not team.of(ev.Drop)


def test_a_simulation_that_was_stopped_stays_stopped_when_its_hub_starts_again(tmp_path):
    team = Team(journal=tmp_path / "jobs.db", unattended=True)
    team.run.disarm("disarmed by the operator")
    team.restart()
    team.go(1)
    assert not team.state.armed and team.state.why.startswith("disarmed by the operator")


def test_exploration_deals_random_goals_and_counts_no_laps_and_steps_end_the_run():
    team = Team(explore=2, steps=3)
    team.go(3.9, at=SCENARIO.goals)
    assert (team.state.phase, team.state.lap) == (Phase.EXPLORING, 0)
    assert all(team.state.goals) and team.state.goals != SCENARIO.goals.tolist()
    team.go(2)
    assert (team.state.phase, team.state.goals) == (Phase.DRIVING, SCENARIO.goals.tolist())
    team.go(0.2)
    assert team.state.phase is Phase.DONE


def test_a_run_that_cannot_finish_names_the_robot_and_fails_the_open_jobs():
    team = Team(laps=1)
    team.go(35, at=[SCENARIO.goals[0], (2.0, 0.5)])
    assert team.state.phase is Phase.FAILED and "lap 1 cannot finish: b has made no progress" in team.state.why
    other = Team()
    other.run.dispatcher.submit([Place(1.5, 0.5)])
    other.run.end(other.now, Phase.STOPPED)
    other.go()
    assert other.of(ev.JobChange)[-1].reason == "run_ended"


@pytest.mark.parametrize(("laps", "phase"), [(2, Phase.FAILED), (0, Phase.DRIVING)])
def test_a_simulation_with_a_limit_fails_when_a_robot_drops_out_unasked(laps, phase):
    team = Team(laps=laps, unattended=True)
    team.go(17, **NO_SCAN)
    assert team.state.phase is phase and "no scan" in team.state.why


def test_a_robots_problem_fails_the_run_only_at_its_end():
    team = Team(laps=1)
    team.go(problem="disk full")
    assert team.state.phase is Phase.DRIVING
    team.go(at=SCENARIO.goals, problem="disk full")
    assert (team.state.phase, team.state.lap) == (Phase.FAILED, 1) and "a: disk full" in team.state.why


def test_guard_stops_are_counted_once_though_a_guard_or_the_hub_starts_again(tmp_path):
    team = Team(journal=tmp_path / "jobs.db")
    for stops in (0, 2, 2, 0, 1):
        team.go(stops=stops, limit="wall")
    team.restart()
    team.go(stops=1)
    assert [(stop.robot, stop.cause) for stop in team.of(ev.GuardStop)] == [("b", "wall")] * 3
