"""Pilots on drifting odometry, with the correction on and off."""

from dataclasses import replace

import numpy as np
import pytest

from caql_ros import Pilot, load_scenario
from caql_ros.sensing.matched_odometry import MatchedOdometry
from caql_ros.simulation.loop import Simulation


@pytest.mark.parametrize("corrected", [True, False])
def test_only_the_scan_gets_robots_across_the_office(corrected, monkeypatch):
    if not corrected:
        monkeypatch.setattr(MatchedOdometry, "correct", lambda *_: False)
    office = load_scenario("office")
    office = replace(office, rehearsal=replace(office.rehearsal, boxes=()))
    simulation, errors = Simulation(office, Pilot), []
    while simulation.now < 45 and not office.at_goal(simulation.world.poses[:, :2], office.goals).all():
        simulation.tick(office.goals)
        errors.append(np.linalg.norm(simulation.reported[:, :2] - simulation.world.poses[:, :2], axis=1))
    assert simulation.contacts == 0
    assert (simulation.now < 45 and np.max(errors) < 0.03) == corrected
    assert any(localizer.hold for localizer in simulation.localizers) != corrected
