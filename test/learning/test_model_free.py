from dataclasses import replace

import numpy as np
import pytest

from caql_ros import InputError, evaluate, load_scenario, load_team, save_team, train
from caql_ros.team.team import Team
from caql_ros.team.training import learn
from caql_ros.world.floor import WAIT, E
from caql_ros.world.scenario_file import parse_scenario
from caql_ros.world.steps import Steps

LEARNERS = ["online", "phased"]
PEN = {
    "world": {"size": [1.6, 1.6]},
    "robots": [
        {"name": "a", "model": "burger", "start": [0.37, 0.37], "goal": [1.23, 1.23]},
        {"name": "b", "model": "burger", "start": [1.23, 0.37], "goal": [0.37, 1.23]},
    ],
    "learning": {"phased": {"phase_steps": 20_000}},
}


def one_step(before, moves, after):
    moves = np.array([moves])
    return Steps(np.array([before]), moves, np.array([after]), np.zeros((1, 2), bool), moves)


@pytest.mark.parametrize("learner", LEARNERS)
def test_turtlebots_learn_both_legs_of_a_lap(learner):
    scenario = parse_scenario(PEN)
    team, untrained = train(scenario, 60_000, learner), evaluate(train(scenario, 0, learner), 50)
    for goals in (scenario.goals, scenario.starts):
        team.aim(goals)
        assert evaluate(team, 50).steps.mean() < untrained.steps.mean() / 2


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_saved_team_learns_on_as_if_it_had_not_stopped(learner, tmp_path):
    team = train(parse_scenario(PEN), 3000, learner)
    save_team(team, tmp_path / "team.npz")
    step = one_step([[0.4, 0.4], [1.2, 1.2]], [E, WAIT], [[0.6, 0.4], [1.2, 1.2]])
    first, second = (
        learn(t, experience=step).agents[1].learner.state() for t in (team, load_team(tmp_path / "team.npz"))
    )
    assert first["visits"].any()
    assert all(np.array_equal(first[key], second[key]) for key in first)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_step_with_a_lost_pose_teaches_nothing(learner):
    mind = Team.untrained(parse_scenario(PEN), learner).agents[0].learner
    visits = mind.state()["visits"]
    mind.observe(one_step([[0.4, 0.4], [1.2, 1.2]], [E, WAIT], [[0.6, 0.4], [np.nan, np.nan]]))
    assert np.array_equal(mind.state()["visits"], visits)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_team_that_stands_still_tries_other_moves(learner):
    team = train(parse_scenario(PEN), 0, learner)
    assert len({int(team.act(team.scenario.starts[None])[0, 0]) for _ in range(60)}) == 5


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_goal_that_was_never_learned_is_refused(learner):
    team = train(parse_scenario(PEN), 0, learner)
    team.aim([team.scenario.starts[0], [0.8, 0.8]], np.array([True, False]))
    with pytest.raises(InputError, match="new goal"):
        team.aim([team.scenario.starts[0], [0.8, 0.8]])


def test_a_joint_table_of_a_fleet_is_refused():
    with pytest.raises(InputError, match=r"limit is 5,000,000.*replay"):
        train(load_scenario("swap16"), 0, "online")


@pytest.mark.parametrize("partition", ["hard", "soft"])
def test_online_learns_the_papers_room(partition):
    scenario = replace(load_scenario("paper_room"), learning={"online": {"partition": partition}})
    returns = [evaluate(train(scenario, None, "online", seed), 100, "central").returns.mean() for seed in range(5)]
    assert np.median(returns) > 10  # Standing still earns 0, and moving at random -5.


def test_epsilon_falls_and_virtual_plays_never_drive():
    team = Team.untrained(load_scenario("paper_room"), "online")
    learner = team.agents[0].learner
    epsilons = [learn(team, steps).agents[0].learner.epsilon for steps in (0, 1000, 9000)]
    assert epsilons[0] == 0.5 > epsilons[1] > epsilons[2] > 0
    assert learner.qssa.counts[0] == pytest.approx(10_000 / 16, rel=0.2)
    assert len(team.agents[0].history) == 1000
    assert np.bincount(team.agents[0].history.plays @ [4, 1]).max() > 2 * 1000 / 16


@pytest.mark.parametrize(("repeat", "share"), [(0, 1 / 4), (0.5, 1 / 2 + 1 / 8)])
def test_each_robot_repeats_its_own_exploring_move(repeat, share):
    scenario = replace(load_scenario("paper_room"), learning={"online": {"repeat": repeat}})
    team, positions = Team.untrained(scenario, "online"), np.full((10_000, 2, 2), 0.5)
    first, second = (np.array([each.move for each in team.decide(positions, explore=True)]) for _ in range(2))
    assert (first == second).mean(1) == pytest.approx(share, abs=0.02)
    assert (second[0] == second[1]).mean() == pytest.approx(1 / 4, abs=0.02)


def test_a_phased_robot_never_looks_at_the_others_move():
    states = []
    for other in (E, WAIT):
        mind = Team.untrained(parse_scenario(PEN), "phased").agents[0].learner
        mind.observe(one_step([[1.0, 1.2], [0.4, 0.4]], [E, other], [[1.2, 1.2], [0.6, 0.4]]))
        states.append(mind.state()["q"])
    assert states[0].min() == -10
    assert np.array_equal(*states)


def test_phased_settings_are_per_robot():
    phased = {"rho": 0.3, "robots": {"b": {"rho": 0.6, "sees": "self", "inertia": 0.9}}}
    first, second = (
        a.learner for a in Team.untrained(parse_scenario({**PEN, "learning": {"phased": phased}}), "phased").agents
    )
    assert (first.core.rho[0], second.core.rho[0], second.core.inertia[0]) == (0.3, 0.6, 0.9)
    assert first.core.policy.size == 9 * second.core.policy.size
    with pytest.raises(InputError, match="no robot 'c'"):
        Team.untrained(parse_scenario({**PEN, "learning": {"phased": {"robots": {"c": {}}}}}), "phased")
