"""Lanes become one-way by learning alone."""

import numpy as np
from teams import drawn

from caql_ros import Pilot
from caql_ros.simulation.loop import Simulation

# Two halls, joined by two single lanes. Each robot's shortest way is by the same lane there as back.
FLOOR = drawn(
    "a........d .b######e. ..######.. c........f",
    "d........a .e######b. ..######.. f........c",
)


def wrong_way_share(learn):
    """Of the driving in the single lanes in the last three of five minutes, the share against each one's main flow."""
    simulation = Simulation(FLOOR, lambda floor, name: Pilot(floor, name, learn=learn), seed=0)
    outbound, metres = np.ones(6, bool), np.zeros((2, 2))
    while simulation.now < 300:
        before = simulation.world.poses.copy()
        goals = np.where(outbound[:, None], FLOOR.goals, FLOOR.starts)
        simulation.tick(goals)
        outbound = outbound ^ FLOOR.at_goal(simulation.world.poses[:, :2], goals)
        for (x, y, _), step in zip(before, simulation.world.poses[:, 0] - before[:, 0], strict=True):
            if simulation.now > 120 and 1.5 < x < 4.5:
                metres[int(y > 1.2), int(step > 0)] += abs(step)
    assert simulation.contacts == 0
    return metres.min(1).sum() / metres.sum()


def test_each_of_two_single_lanes_comes_to_be_driven_one_way():
    assert wrong_way_share(learn=True) < 0.05
    assert wrong_way_share(learn=False) > 0.2
