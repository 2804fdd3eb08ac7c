import open_floor
import pytest

from caql_ros.control.messages import DONE, DRIVING, FAILED, HOLDING, WAITING, Report, Status
from caql_ros.control.step_clock import StepClock
from caql_ros.motion.unicycle import TICK

SCENARIO = open_floor.load(ros={"patience": 5})


class Team:
    """Speaks to a step clock for two robots, whose clocks are an hour apart."""

    def __init__(self, armed=True, **options):
        self.clock, self.now = StepClock(SCENARIO, **options), 0.0
        self.step = self.clock.step
        self.run()
        if armed:
            assert self.clock.arm(self.now) == ""

    def run(self, seconds=TICK, at=SCENARIO.starts, silent=(), **of_b):
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            for k in {0, 1} - set(silent):
                fields = {"scenario": SCENARIO.digest, "run": self.step.run, "arming": self.step.arming}
                status = Status(time=self.now + 3600 * k, pose=(*at[k], 0.0), **fields | (of_b if k else {}))
                self.clock.roster.hear(k, status, self.now)
            self.clock.tick(self.now)

    def report(self, robots=(0, 1), at=SCENARIO.starts, **fields):
        for k in robots:
            self.clock.hear_report(k, Report(self.step.run, self.step.step, move=k, play=3, cut=False, **fields))
        self.run(at=at)


def test_a_real_run_waits_to_be_armed_and_a_simulation_does_not():
    assert (Team(armed=False).step.phase, Team(armed=False, unattended=True).step.phase) == (WAITING, DRIVING)


@pytest.mark.parametrize(
    ("trouble", "named"),
    [
        ({"silent": [1]}, "b: no word from its guard on /b/guard"),
        ({"scenario": "0123"}, "b: it runs another scenario"),
        ({"run": "older"}, "b: its guard does not hear this hub"),
        ({"hold": "no scan"}, "b: no scan"),
    ],
)
def test_arming_names_what_it_waits_for(trouble, named):
    team = Team(armed=False)
    team.run(1, **trouble)
    assert team.clock.arm(team.now).startswith(named)
    assert team.step.why.startswith(named) and not team.step.armed


def test_a_step_ends_when_all_have_reported_it():
    team = Team()
    team.report([0])
    team.report([0])
    team.clock.hear_report(1, Report(team.step.run, 0, 0, 0, False))
    team.clock.hear_report(1, Report("another run", 1, 0, 0, False))
    team.run()
    assert team.step.step == 1
    team.report([1], at=[(0.5, 1.7), (2.5, 1.3)])
    assert (team.step.step, team.step.last["moves"], team.step.last["plays"]) == (2, [0, 1], [3, 3])
    assert (team.step.last["before"][0], team.step.poses[0]) == ((0.5, 1.5, 0), (0.5, 1.7, 0))


def test_all_hold_for_a_silent_robot_and_go_on_with_a_new_step():
    team = Team()
    team.report([0])
    team.run(9, silent=[1])
    assert (team.step.phase, team.step.armed) == (HOLDING, True)
    team.run()
    assert (team.step.phase, team.step.step, team.step.last) == (DRIVING, 2, None)


@pytest.mark.parametrize("trouble", [{"seconds": 11, "silent": [1]}, {"fault": "the pose jumped"}])
def test_a_long_hold_or_a_fault_needs_arming_again(trouble):
    team, simulation = Team(), Team(unattended=True)
    for each in (team, simulation):
        each.run(**trouble)
        each.run(2)
    assert (team.step.phase, simulation.step.phase) == (WAITING, FAILED)
    assert "b: " in team.step.why
    assert team.clock.arm(team.now) == ""
    team.run(fault="from before the arming", arming=1)
    assert team.step.phase == DRIVING


def test_a_long_hold_names_its_cause_once():
    team = Team()
    team.run(12, hold="no scan")
    assert team.step.why == "disarmed, and needs `caql arm` again: held for 10 s by b: no scan"


def test_the_team_goes_on_without_a_dropped_robot():
    team = Team(laps=1)
    team.run(1, hold="low battery")
    assert team.clock.set_active(1, False, team.now) == ""
    assert "last robot" in team.clock.set_active(0, False, team.now)
    team.run(1, silent=[1])
    team.report([0], at=[SCENARIO.goals[0], (2.5, 2.5)])
    assert (team.step.phase, team.step.last["cut"]) == (DONE, [False, True])


def test_exploration_counts_steps_and_no_laps():
    team = Team(explore=8, steps=9)
    for _ in range(8):
        assert team.step.explore
        team.report(at=SCENARIO.goals)
    assert (team.step.explore, team.step.lap, team.step.phase) == (False, 0, DRIVING)
    team.report()
    assert team.step.phase == DONE


def test_a_run_that_cannot_finish_names_the_robot_and_the_place():
    team = Team(laps=1)
    for _ in range(6):
        team.report(at=[SCENARIO.goals[0], (2.0, 0.5)])
    assert team.step.phase == FAILED
    assert team.step.why.endswith("5 steps. b is at (2.00, 0.50), bound for (0.50, 1.50)")


def test_a_robots_problem_fails_the_run_only_at_its_end():
    team = Team(laps=1)
    team.report(problem="disk full")
    assert team.step.phase == DRIVING
    team.report(at=SCENARIO.goals)
    assert (team.step.phase, team.step.lap) == (FAILED, 1)
    assert "a: disk full" in team.step.why
