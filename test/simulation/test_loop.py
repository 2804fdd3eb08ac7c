"""Views, outages and contacts, with drivers whose behaviour is known."""

import math
from functools import partial

import numpy as np
import open_floor
import pytest
from drivers import Steady, Straight, play

from caql_ros.errors import InputError, RunError
from caql_ros.simulation.loop import Outage, Simulation
from caql_ros.simulation.views import Link
from caql_ros.world.rehearsal import Rehearsal

AHEAD = partial(Steady, command=(0.1, 0.0))
APART = open_floor.load(open_floor.APART)


def views(simulation):
    """(reader, tick, robot, 3)."""
    return np.array([driver.views for driver in simulation.drivers])


def test_a_base_keeps_to_its_limits():
    simulation = Simulation(APART, partial(Steady, command=(5.0, -9.0)))
    assert play(simulation, 0.1).world.velocities[0] == pytest.approx((0.1, -0.6))
    assert play(simulation, 1).world.velocities[0] == pytest.approx((0.21, -2.64))


def test_each_view_has_its_own_noise():
    errors = views(play(Simulation(APART, Steady, link=Link(noise=0.02)), 100)) - np.c_[APART.starts, [0, 0]]
    assert errors.std((0, 1, 2)) == pytest.approx([0.02, 0.02, 0.04], rel=0.05)
    assert abs(np.corrcoef(errors[0, :, 0, 0], errors[1, :, 0, 0])[0, 1]) < 0.1


@pytest.mark.parametrize("delay", [0.0, 0.1, 0.25])
def test_a_view_is_late_by_the_delay(delay):
    simulation = play(Simulation(APART, AHEAD, link=Link(noise=0, delay=delay)), 2)
    truth = simulation.world.poses[1, 0]
    assert truth - views(play(simulation, 0.05))[0, -1, 1, 0] == pytest.approx(0.1 * delay)


def test_a_lost_pose_leaves_the_one_before():
    seen = views(play(Simulation(APART, Steady, link=Link(loss=0.2)), 100))[..., 0]
    repeats = np.diff(seen, axis=1) == 0
    assert repeats.mean() == pytest.approx(0.2, abs=0.02)
    assert (repeats[0] != repeats[1]).any()


def test_a_seed_repeats_a_run_and_another_does_not():
    ends = [play(Simulation(APART, Straight, seed, Link(loss=0.2)), 3).world.poses for seed in (4, 4, 5)]
    assert (ends[0] == ends[1]).all() and (ends[0] != ends[2]).any()


def test_a_robot_that_is_cut_off_hears_nothing_and_is_not_heard():
    simulation = play(Simulation(APART, AHEAD, outages=[Outage("b", 1, 1)]), 1.5)
    assert np.isnan(simulation.reported[:, 0]).tolist() == [False, True]
    stale = np.isnan(views(play(simulation, 1.5))[..., 0])
    assert not stale[:, :26].any() and not stale[:, 42:].any() and not stale[0, :, 0].any()
    assert stale[0, 28:42, 1].all() and stale[1, 26:40].all()
    assert simulation.world.poses[1, 0] == simulation.world.poses[0, 0]  # Its driver went on.


def test_a_killed_robot_stands_and_then_has_a_new_driver():
    simulation = Simulation(APART, AHEAD, outages=[Outage("b", 1, 2, killed=True)])
    first = list(simulation.drivers)
    assert play(simulation, 2).world.velocities == [(0.1, 0), (0, 0)]
    assert play(simulation, 2).world.velocities == [(0.1, 0), (0.1, 0)]
    assert [now is before for now, before in zip(simulation.drivers, first, strict=True)] == [True, False]


@pytest.mark.parametrize(
    ("robots", "rehearsal", "contacts"),
    [
        (open_floor.APART, {}, 0),
        (open_floor.FACING, {}, 1),
        (open_floor.APART, {"boxes": [[0.9, 0.3, 1.0, 0.7]]}, 1),
        (open_floor.APART, {"doors": [{"box": [0.9, 0.3, 1.0, 0.7], "shut": 1}]}, 1),
        (open_floor.APART, {"doors": [{"box": [0.9, 0.3, 1.0, 0.7], "shut": 0}]}, 0),
        (open_floor.APART, {"people": [{"path": [[1.1, 0.5], [1.1, 0.51]], "pause": 100}]}, 1),
    ],
)
def test_contacts_are_counted_from_the_truth(robots, rehearsal, contacts):
    assert play(Simulation(open_floor.load(robots, rehearsal=rehearsal), Straight), 12).contacts == contacts


def test_drivers_have_scans_but_are_not_told_of_the_rehearsal():
    scenario = open_floor.load(rehearsal={"boxes": [[1.0, 1.0, 1.2, 2.0]]})
    driver = play(Simulation(scenario, Steady), 2).drivers[0]
    assert driver.scenario.rehearsal == Rehearsal() and driver.scenario.digest == scenario.digest
    assert [scan[0] for scan in driver.scans if scan is not None] == pytest.approx([0.5] * 10, abs=0.04)


def test_a_command_that_is_no_number_ends_the_run():
    with pytest.raises(RunError, match="a's driver commanded"):
        play(Simulation(APART, partial(Steady, command=(math.nan, 0.0))), 1)


@pytest.mark.parametrize("keys", [{"noise": -1}, {"delay": math.nan}, {"loss": 20}])
def test_a_senseless_link_is_refused(keys):
    with pytest.raises(InputError, match=next(iter(keys))):
        Link(**keys)
