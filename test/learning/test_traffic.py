"""What watching the team teaches about oncoming traffic."""

import math

import numpy as np
import pytest
from teams import drawn

from caql_ros import Pilot
from caql_ros.learning.traffic import Traffic
from caql_ros.values.travel import travel_of

RING = drawn("a.....b .#####. .......", "b.....a .#####. .......")
EAST = np.arange(0.3, 3.9, 0.04)


def watched(xs, stood=0.0):
    """One robot drives along the lowest lane, and then one is held up for so many seconds."""
    traffic = Traffic(travel_of(RING, 0), 2)
    for x in xs:
        traffic.observe(np.array([x + 0.3j, math.nan]), 0, 0.2)
    traffic.observe(np.array([xs[-1] + 0.3j, math.nan]), 1, stood)
    return traffic


def test_watching_robots_drive_one_way_makes_the_other_way_dear():
    waits, lanes = watched(EAST).waits(), travel_of(RING, 0).lanes
    against = (lanes.middles.imag < 0.4) & (lanes.vectors.real < 0)
    assert (waits[against & (np.abs(lanes.middles.real - 2.1) < 1)] > 0).all()
    assert not waits[~against].any()


@pytest.mark.parametrize("stood", [0.0, 1.0, 4.0])
def test_the_charges_for_two_way_traffic_add_up_to_twice_the_waits_that_it_caused(stood):
    traffic = watched([*EAST, *EAST[::-1]], stood)
    assert traffic.passes @ traffic.waits() == pytest.approx(2 * stood, rel=0.05)


def test_a_wait_that_traffic_cannot_explain_is_not_charged_to_it():
    traffic = watched([*EAST, *EAST[::-1]], stood=300)
    assert traffic.passes @ traffic.waits() < traffic.stood


@pytest.mark.parametrize("lacking", [(), ("stood",)], ids=["today", "0.2.0"])
def test_the_charges_survive_a_restart(lacking):
    pilot = Pilot(RING, RING.names[0])
    pilot._navigator.experience.traffic = watched([*EAST, *EAST[::-1]], stood=2)
    memory, restarted = pilot.memory(), Pilot(RING, RING.names[0])
    restarted.restore({key: value for key, value in memory.items() if key not in lacking})
    before, after = memory["oncoming"].sum(), restarted.memory()["oncoming"].sum()
    assert after > before > 0 if lacking else after == pytest.approx(before, rel=1e-3)
