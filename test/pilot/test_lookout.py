"""What a Pilot makes of scans that lack the walls."""

import numpy as np
import pytest

from caql_ros import Pilot, load_scenario
from caql_ros.motion.unicycle import TICK
from caql_ros.pilot.status import Activity


@pytest.mark.parametrize(("rest", "holds"), [(np.inf, True), (np.nan, False)], ids=["denies them", "does not say"])
def test_a_scan_is_blank_only_if_it_denies_the_walls(rest, holds):
    scenario = load_scenario("room")
    pilot, scan = Pilot(scenario, "robot1"), np.r_[np.full(359, rest), 2.0]
    poses = [(*robot.start, robot.heading) for robot in scenario.robots]
    for tick in range(3):
        pilot.drive(tick * TICK, poses, scenario.goals, scan)
    assert (pilot.status.activity is Activity.HOLDING) == holds
