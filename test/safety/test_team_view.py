import numpy as np
import open_floor
from run_state import armed_state

from caql_ros.motion.unicycle import TICK
from caql_ros.safety.team_view import TeamView

SCENARIO = open_floor.load()
OWN = (0.5, 1.5, 0.0)


def teammate_rows(view, places, **state):
    """The teammate's x at each tick, before which its shared x is heard unless that is None."""
    rows = []
    view.poses(0.0, OWN)
    for n, x in enumerate(places, 1):
        view.hear_state(armed_state(SCENARIO, **state))
        if x is not None:
            view.hear_poses(np.array([OWN, (x, 1.0, 0.0)]))
        rows.append(view.poses(n * TICK, OWN)[1, 0])
    return rows


def test_shared_poses_stand_in_for_three_ticks_and_are_then_stale():
    np.testing.assert_equal(teammate_rows(TeamView(SCENARIO, 0), [2.0, None, None, None]), [2.0, 2.0, 2.0, np.nan])


def test_a_stranded_robot_stays_live_to_a_guard_and_is_shown_to_a_pilot_only_when_it_has_moved():
    places, stranded = [2.0, 2.01, 2.3, 2.3], [False, True]
    assert teammate_rows(TeamView(SCENARIO, 0), places, stranded=stranded) == places
    planning = teammate_rows(TeamView(SCENARIO, 0, for_planning=True), places, stranded=stranded)
    np.testing.assert_equal(planning, [2.0, np.nan, 2.3, np.nan])


def test_a_node_that_starts_late_is_told_once_where_a_silent_robot_was_last_seen():
    state = {"stranded": [False, True], "last_seen": [None, (2.2, 1.0, 0.0)]}
    np.testing.assert_equal(teammate_rows(TeamView(SCENARIO, 0), [np.nan] * 2, **state), [2.2, np.nan])
