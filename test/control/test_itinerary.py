import math

import numpy as np
import open_floor
import pytest

from caql_ros.control.itinerary import Itinerary
from caql_ros.errors import InputError

BOTH = [True, True]
STATIONS = [(1.0, 1.0), (2.0, 1.0)]
PATROL = [{"start": [0.5, 0.5], "stations": [[*s] for s in STATIONS], "dwell": 3}, open_floor.APART[1]]


def test_a_lap_needs_all_at_their_goals_together_and_the_next_leads_back():
    scenario = open_floor.load(open_floor.APART)
    itinerary = Itinerary(scenario)
    itinerary.update(np.array([scenario.goals[0], scenario.starts[1]]), BOTH, 0)
    assert itinerary.lap == 0
    itinerary.update(scenario.goals, BOTH, 1)
    assert (itinerary.lap, itinerary.goals) == (1, [(0.5, 0.5), (0.5, 2.5)])
    itinerary.update(np.array([scenario.starts[0], scenario.goals[1]]), [True, False], 2)
    assert (itinerary.lap, itinerary.goals[0]) == (2, (1.5, 0.5))


def test_a_patrol_dwells_and_moves_on_without_waiting_for_the_others():
    itinerary = Itinerary(open_floor.load(PATROL))
    goals = []
    for time, station in [(10, 0), (12, 0), (13, 0), (20, 1), (23, 1)]:
        itinerary.update(np.array([STATIONS[station], (0.5, 2.5)]), BOTH, time)
        goals.append(STATIONS.index(itinerary.goals[0]))
    assert (goals, itinerary.lap) == ([0, 0, 1, 1, 0], 0)
    itinerary.update(np.array([STATIONS[1], (1.5, 2.5)]), BOTH, 24)
    assert itinerary.lap == 1


def test_a_patrol_goes_on_after_a_new_goal():
    itinerary = Itinerary(open_floor.load(PATROL))
    itinerary.retarget(0, (2.5, 0.5))
    for time in (0, 3):
        assert itinerary.goals[0] == (2.5, 0.5)
        itinerary.update(np.array([(2.5, 0.5), (0.5, 2.5)]), BOTH, time)
    assert itinerary.goals[0] == STATIONS[0]


def test_dwelling_is_progress_and_going_to_and_fro_is_not():
    patrol, shuttle = Itinerary(open_floor.load(PATROL)), Itinerary(open_floor.load())
    for n in range(20):
        patrol.update(np.array([STATIONS[0], (0.5, 2.5)]), BOTH, n / 10)
        shuttle.update(np.array([(0.5, 1.0 + n % 2), (2.5, 1.5)]), BOTH, n)
    assert (patrol.idle_steps, shuttle.idle_steps) == (0, 18)


@pytest.mark.parametrize(
    ("goal", "cause"), [((9, 9), "outside"), ((0.05, 1), "wall"), ((0.6, 1.5), "b's goal"), ((math.nan, 1), "finite")]
)
def test_a_goal_that_cannot_be_taken_changes_nothing(goal, cause):
    itinerary = Itinerary(open_floor.load())
    with pytest.raises(InputError, match=cause):
        itinerary.retarget(0, goal)
    assert itinerary.goals[0] == (2.5, 1.5)
