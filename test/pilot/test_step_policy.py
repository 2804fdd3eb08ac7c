"""Learners of whole steps, driving through the Pilot."""

import math

import numpy as np
import open_floor
import pytest
from beeline import Beeline
from drivers import play

from caql_ros import InputError, Pilot, load_scenario, load_team, simulate, train
from caql_ros.learning.base import Stage
from caql_ros.pilot.status import Activity
from caql_ros.simulation.loop import Outage, Simulation
from caql_ros.team.team import Team
from caql_ros.world.floor import WAIT, E, S
from caql_ros.world.steps import join

CROSSWISE = [{"start": [0.4, 0.5], "goal": [2.6, 0.5]}, {"start": [0.5, 2.7], "goal": [0.5, 1.1], "heading": "south"}]


class Witness(Beeline):
    """Keeps what it is shown, and has no `state` for a file."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.seen, self.refits = [], 0

    due = property(lambda self: len(self.seen) > 3 * self.refits)

    def observe(self, steps):
        self.seen.append(steps)

    def refit(self):
        self.refits += 1


class Eastward(Witness):
    def stage(self, positions, robot):
        return Stage(np.full((1, 1), robot), 100.0 * np.eye(5)[[E]])


def drive(kind=Witness, robots=CROSSWISE, learn=True, outages=(), **keys):
    scenario = open_floor.load(robots, **keys)
    team = Team.untrained(scenario, "beeline:Beeline")
    for agent in team.agents:
        agent.learner = kind(scenario, agent.index, agent.rng)
    return Simulation(scenario, lambda told, name: Pilot(told, name, learn=learn, policy=team), outages=outages)


def learner(simulation, index=0):
    return simulation.drivers[index].step_policy.agent.learner


def test_a_repeated_move_is_one_run_that_ends_at_the_very_goal():
    simulation = play(drive(), 0.5)
    simulation.drivers[0].goal_heading = math.pi / 2
    speeds = [play(simulation, 0.05).world.velocities[0][0] for _ in range(170)]
    assert min(speeds) > 0.2
    assert play(simulation, 6).world.poses[0] == pytest.approx([2.6, 0.5, math.pi / 2], abs=0.06)
    assert simulation.drivers[0].status.activity == Activity.ARRIVED


def test_it_observes_its_own_moves_and_reads_a_teammates_from_the_poses():
    simulation = play(drive(), 14)
    steps = join(learner(simulation).seen)
    assert steps.moves[:6].tolist() == [[E, S]] * 6 and steps.moves[-1].tolist() == [WAIT, WAIT]
    lengths = (steps.after - steps.before)[:6, 0, 0]
    assert (lengths >= 0.15).all() and (lengths <= 0.25).all() and not steps.cut.any()
    assert learner(simulation).refits > 3


def test_with_learning_off_only_the_plays_are_kept():
    simulation = play(drive(learn=False), 5)
    assert not learner(simulation).seen and len(simulation.drivers[0].step_policy.agent.history) > 3


def test_a_move_that_the_guard_stops_is_cut():
    simulation = play(drive(Eastward, [{"start": [0.5, 1.5], "goal": [2.5, 1.5]}, {"start": [1.5, 1.5]}]), 0)
    play(simulation, 12, np.array([[2.5, 1.5], [np.nan, np.nan]]))
    assert simulation.contacts == 0 and simulation.drivers[1].status.activity == Activity.IDLE
    assert learner(simulation).active.tolist() == [True, False]
    assert join(learner(simulation).seen).cut.any(0).tolist() == [True, False]


def test_a_silent_teammate_is_an_obstacle_until_it_is_heard_again():
    simulation = drive(outages=[Outage("b", 1, 3)])
    assert learner(play(simulation, 3.5)).active.tolist() == [True, False]
    assert learner(play(simulation, 3)).active.all()


@pytest.mark.parametrize("closed_by", ["keep_out", "one_way"])
def test_a_learner_cannot_drive_where_it_may_not(closed_by):
    box = [1.5, 0, 2, 3]
    simulation = drive(Eastward, CROSSWISE[:1], one_way=[{"box": box, "heading": "west"}] * (closed_by == "one_way"))
    simulation.drivers[0].keep_out([box] * (closed_by == "keep_out"))
    assert 1 < play(simulation, 15).world.poses[0, 0] < 1.52


def test_a_trained_online_team_drives_laps_and_an_untrained_one_does_not():
    room = load_scenario("room")
    team = train(room, 300_000, "online")
    before = team.agents[0].learner.state()["theta"]
    trained = simulate(room, 2, policy=team)
    assert not trained.failure and trained.summary["seconds"] < 120
    assert np.array_equal(before, team.agents[0].learner.state()["theta"])  # Each Pilot learned in its own copy.
    untrained = Team.untrained(room, "online")
    simulation = play(Simulation(room, lambda told, name: Pilot(told, name, policy=untrained)), 60)
    assert not room.at_goal(simulation.world.poses[:, :2]).all()


@pytest.mark.parametrize("name", ["online", "phased"])
def test_the_papers_learners_explore_and_learn_and_their_checkpoints_load(name, tmp_path):
    room = load_scenario("room")

    def pilot(told, robot):
        made = Pilot(told, robot, policy=Team.untrained(room, name))
        made.step_policy.explore = 20
        return made

    simulation = play(Simulation(room, pilot), 40)
    policy = simulation.drivers[1].step_policy
    assert policy.explore == 0 and set(policy.agent.history.plays[:, 0]) == set(range(5))
    np.savez(tmp_path / "kept.npz", **simulation.drivers[1].checkpoint())
    resumed = load_team(tmp_path / "kept.npz")
    assert resumed.steps == policy.agent.steps > 20 and resumed.agents[1].learner.state()["visits"].any()


def test_no_lap_counts_until_the_exploring_is_over():
    scenario = open_floor.load(
        [{"start": [1.5, 1.5], "goal": [1.6, 1.5]}, {"start": [0.3, 0.3]}]
    )  # And one that is idle.
    team = Team.untrained(scenario, "beeline:Beeline")
    assert simulate(scenario, 1, policy=team).summary["seconds"] < 1
    assert simulate(scenario, 1, policy=team, explore=20).summary["seconds"] > 10


def test_a_goal_that_was_not_learned_is_named():
    team = Team.untrained(room := load_scenario("room"), "online")
    with pytest.raises(InputError, match="--minutes deals random goals"):
        simulate(room, minutes=1, policy=team)
    simulation = play(Simulation(room, lambda told, name: Pilot(told, name, policy=team)), 1, room.goals - 0.1)
    status = simulation.drivers[0].status
    assert status.activity == Activity.NO_WAY and "robot1 has not learned the way" in status.text
    assert (simulation.world.poses[:, :2] == room.starts).all()
