"""A robot's estimate of its own pose, and a Pilot that is called at odd times."""

import math

import numpy as np
import open_floor
import pytest

from caql_ros import InputError, Pilot
from caql_ros.motion.own_pose import OwnPose
from caql_ros.motion.unicycle import STOP, accelerate, advance
from caql_ros.simulation.world import World

BURGER = open_floor.load().robots[0].model
STEP = 0.01


def weave(delay, ticks_between, repeats=0.0):
    """The estimate after weaving for 12 s with 1 cm of noise, and its largest error in the second half."""
    rng, own = np.random.default_rng(0), OwnPose(BURGER)
    trail, velocity, due, errors, heard = [(0.0, 0.0, 0.0)] * 50, STOP, 0, [], None
    for tick in range(1200):
        if tick == due:
            if heard is None or rng.random() >= repeats:
                heard = trail[-1 - round(delay / STEP)] + rng.normal(0, [0.01, 0.01, 0.02])
            own.update(tick * STEP, complex(*heard[:2]), heard[2])
            errors.append(abs(own.point - complex(*trail[-1][:2])))
            own.command, due = (0.21, 1.5 * math.sin(2 * tick * STEP)), due + rng.choice(ticks_between)
        velocity = accelerate(velocity, own.command, BURGER, STEP)
        trail.append(advance(trail[-1], velocity, STEP))
    return own, max(errors[len(errors) // 2 :])


@pytest.mark.parametrize("delay", [0, 0.1, 0.25])
@pytest.mark.parametrize("ticks_between", [[5], [1, 2, 5, 9, 12]], ids=["regular", "irregular"])
def test_it_finds_the_delay_and_makes_up_for_it(delay, ticks_between):
    own, error = weave(delay, ticks_between)
    assert own.delay == pytest.approx(delay, abs=0.051)
    assert error < 0.02


def test_repeated_poses_do_not_hold_it_back():
    assert weave(0.1, [5], repeats=0.6)[1] < 0.02


@pytest.mark.parametrize("clock", ["uneven", "gaps", "set back"])
def test_a_pilot_arrives_whenever_it_is_called(clock):
    scenario, rng = open_floor.load(), np.random.default_rng(0)
    world, pilots, origin = World(scenario), [Pilot(scenario, name) for name in scenario.names], 1e9
    for call in range(500):
        commands = [pilot.drive(origin + world.now, world.poses, scenario.goals) for pilot in pilots]
        world.step(commands, rng.choice([0, 0.01, 0.05, 0.12]) if clock == "uneven" else 0.05)
        if call % 70 == 69 and clock == "gaps":  # The bases drive on, time out, and stand.
            for sent in [commands] * 4 + [[STOP] * 2] * 30:
                world.step(sent, 0.05)
        origin -= 1000 * (call == 30 and clock == "set back")
        assert math.dist(*world.poses[:, :2]) > 2 * BURGER.radius
    assert scenario.at_goal(world.poses[:, :2]).all()


def test_a_time_that_is_no_number_is_refused():
    scenario = open_floor.load()
    with pytest.raises(InputError, match="`now` must be"):
        Pilot(scenario, "a").drive(math.nan, World(scenario).poses, scenario.goals)
