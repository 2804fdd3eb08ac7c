import numpy as np
import pytest

from caql_ros import load_scenario
from caql_ros.records.contacts import Contacts

CORRIDOR = load_scenario("corridor")
RADIUS = CORRIDOR.radii[0]


def counted(*stretches):
    contacts = Contacts(CORRIDOR)
    for stretch in stretches:
        contacts.add(np.array(stretch, float))
    return contacts


def apart(distance):
    return [[2.0, 4.5], [2.0 + distance, 4.5]]


def test_discs_a_millimetre_apart_do_not_touch():
    contacts = counted([apart(1), apart(2 * RADIUS + 0.001), apart(1)])
    assert contacts.count == 0
    assert contacts.min_separation == pytest.approx(2 * RADIUS + 0.001)


def test_an_overlap_counts_once_until_the_robots_part():
    touching = apart(2 * RADIUS - 0.001)
    assert counted([apart(1), touching], [touching, touching]).count == 1
    assert counted([touching, apart(1)], [touching]).count == 2


@pytest.mark.parametrize(("gap", "count"), [(0.001, 0), (-0.001, 1)])
def test_a_wall_and_its_corner_are_touched_at_the_swept_radius(gap, count):
    diagonal = (RADIUS + gap) / 2**0.5
    assert counted([[[2.0, 5 - RADIUS - gap], [0.5, 0.5]]]).count == count
    assert counted([[[4 + diagonal, 4 + diagonal], [0.5, 0.5]]]).count == count


def test_an_unknown_pose_does_not_hide_the_least_separation():
    assert counted([apart(0.7), [[np.nan, np.nan], [1.0, 4.5]]]).min_separation == pytest.approx(0.7)
