"""A stop is served only while the robot stands at it."""

import math

import pytest
from gliders import says

from caql_ros.jobs.job import Stop
from caql_ros.jobs.trip import Trip
from caql_ros.world.scenario import Place

TICK = 0.05
THERE = (0.0, 0.0, 0.0)


def trip_to_origin(dwell=0.0, tolerance=0.05, exact=True):
    return Trip(Stop(Place(*THERE), dwell), tolerance, exact)


def served(trip, seconds, pose, activity):
    return any(trip.follow(TICK, pose, says(activity)) for _ in range(round(seconds / TICK)))


@pytest.mark.parametrize("aside", [(0.08, 0, 0), (0.04, 0.04, 0), (0, 0, math.radians(10)), (math.nan,) * 3])
def test_a_dwell_stops_while_the_robot_is_off_its_place_or_its_heading(aside):
    trip = trip_to_origin(dwell=3)
    assert not served(trip, 2, THERE, "ARRIVED")
    assert not served(trip, 10, aside, "WAITING")
    assert not served(trip, 1, THERE, "ARRIVED")
    assert served(trip, 1, THERE, "ARRIVED")


def test_a_dwell_that_ends_as_the_robot_sets_off_is_served_when_it_is_back():
    trip = trip_to_origin(dwell=3)
    assert not served(trip, 3, THERE, "ARRIVED")
    assert not served(trip, 1, (0.02, 0, 0), "DRIVING")
    assert not served(trip, 5, (0.5, 0, 0), "WAITING")
    assert served(trip, 0.5, THERE, "ARRIVED")


def test_a_robot_that_still_rolls_has_not_arrived_however_wide_the_tolerance():
    trip = trip_to_origin(tolerance=2)
    assert not any(served(trip, TICK, (centimetres / 100, 0, 0), "DRIVING") for centimetres in range(200, 20, -1))
    assert served(trip, 3.5, (0.2, 0, 0), "BLOCKED")


def test_the_tolerance_is_a_circle_for_a_job_and_a_square_for_a_lap():
    corner = (0.045, 0.045, 0)
    assert not served(trip_to_origin(), 10, corner, "ARRIVED")
    assert served(trip_to_origin(exact=False), TICK, corner, "DRIVING")
