"""The values and plans, held against slow and plain ways of working them out."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from teams import drawn

from caql_ros import load_scenario
from caql_ros.values.group import Group
from caql_ros.values.limit import solo_seconds
from caql_ros.values.plan import FOR_EVER, Member
from caql_ros.values.search import HORIZON, alone
from caql_ros.values.solo import Costs
from caql_ros.values.travel import travel_of

TOUCHING = 2 * 0.124
TIMES = np.arange(HORIZON - 8)


def test_v_is_the_fixed_point_of_the_bellman_equation():
    travel = travel_of(load_scenario("doorway"), 0)
    lanes, waits = travel.lanes, np.random.default_rng(0).exponential(1.0, len(travel.seconds))
    values = Costs(travel, waits=waits).values(4.3 + 0.4j)
    assert np.array(values.cost) == pytest.approx(travel.seconds + waits, abs=0.3)  # But for keeping right.
    plain = [math.inf] * len(waits)
    for _ in lanes.places:
        for move, place in enumerate(lanes.head):
            options = [charge + values.cost[m] + plain[m] for m, _, charge in travel.onward(move)]
            if place in values.exits:
                options.append(values.finish(lanes.point[place], lanes.bearing[move]))
            plain[move] = min(options)
    assert values.array == pytest.approx(plain)


def test_a_straight_run_takes_its_length_over_the_speed():
    scenario = drawn("a......", "......a")
    assert solo_seconds(scenario, 0, (0.3, 0.3, 0.0), (3.9, 0.3)) == pytest.approx(3.6 / 0.21, rel=0.05)
    assert solo_seconds(scenario, 0, (0.3, 0.3, math.pi), (3.9, 0.3)) > 3.6 / 0.21 + math.pi / 2.64


def members_at(scenario, points, goals):
    costs = Costs(travel_of(scenario, 0))
    return [Member(k, p, np.angle(g - p), costs.values(g)) for k, (p, g) in enumerate(zip(points, goals, strict=True))]


def nearest(one, other):
    return np.abs(one.positions(TIMES) - other.positions(TIMES)).min()


CROSSING = load_scenario("crossing")
places = st.sampled_from(travel_of(CROSSING, 0).lanes.places.tolist())


@settings(max_examples=150)
@given(st.lists(places, min_size=4, max_size=4, unique=True))
def test_a_conflict_is_found_where_two_plans_would_touch_and_settling_it_keeps_them_apart(spots):
    members = members_at(CROSSING, spots[:2], spots[2:])
    one, other = map(alone, members)
    if nearest(one, other) < TOUCHING - 0.05:
        assert one.conflict(other) < FOR_EVER
    if nearest(one, other) > 0.6 and max(one.arrivals + other.arrivals, default=0) < TIMES[-1]:
        assert one.conflict(other) == FOR_EVER
    group = Group([one, other], epsilon=1.0)
    if outcome := group.give_way(0, 1):
        assert nearest(outcome.first, outcome.second) > TOUCHING - 0.05


def test_the_robot_that_is_nearer_to_the_bay_gives_way():
    scenario = load_scenario("give_way")
    members = members_at(scenario, [0.4 + 0.3j, 4.6 + 0.3j], [4.6 + 0.3j, 0.4 + 0.3j])
    group = Group([alone(member) for member in members], epsilon=1.0)
    group.settle(lambda one, other, slot: one)
    assert group.ahead == [set(), {0}]
    assert group.plans[1].positions(TIMES).imag.max() > 0.6
