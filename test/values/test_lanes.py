import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caql_ros.values.lane_grid import SHAVE
from caql_ros.values.lanes import Lanes
from caql_ros.world.floor import Floor
from caql_ros.world.plane import to_rows

BURGER = 0.174


def lanes_on(size, boxes=(), moves=4):
    floor = Floor(np.array([0, 0, *size], float), np.reshape(boxes, (-1, 4)).astype(float))
    return floor, Lanes(floor, BURGER, moves)


@pytest.mark.parametrize(("width", "lines"), [(0.35, [0.175]), (0.6, [0.3]), (1.0, [0.25, 0.75]), (1.2, [0.2, 0.6, 1])])
def test_a_corridor_is_divided_evenly_into_as_many_lanes_as_fit(width, lines):
    _, lanes = lanes_on((4, width))
    assert np.unique(lanes.places.imag.round(3)) == pytest.approx(lines)


def test_a_corridor_in_which_two_robots_just_pass_has_two_lanes():
    _, lanes = lanes_on((4, 0.7))
    assert np.ptp(lanes.places.imag) >= 2 * BURGER


def test_the_moves_are_north_south_east_and_west_unless_eight_are_asked_for():
    for moves, names in ((4, "E N S W"), (8, "E N NE NW S SE SW W")):
        _, lanes = lanes_on((3, 3), moves=moves)
        assert sorted({lanes.name(vector) for vector in lanes.vectors}) == names.split()


def test_two_doors_that_no_one_line_can_serve_are_both_linked():
    walls = [[1.5, 0, 1.6, 0.8], [1.5, 1.18, 1.6, 2], [3.0, 0, 3.1, 0.97], [3.0, 1.35, 3.1, 2]]
    _, lanes = lanes_on((4.5, 2), walls)
    assert set(lanes.regions) == {0}


corners = st.tuples(st.floats(0, 3.5), st.floats(0, 2.5), st.floats(0.05, 1.5), st.floats(0.05, 1.5))


@settings(max_examples=30)
@given(st.lists(corners, max_size=6), st.sampled_from([4, 8]))
def test_every_move_keeps_the_clearance(boxes, moves):
    floor, lanes = lanes_on((4, 3), [[x, y, min(x + w, 4), min(y + h, 3)] for x, y, w, h in boxes], moves)
    along = lanes.places[lanes.tails, None] + np.linspace(0, 1, 100) * lanes.vectors[:, None]
    assert floor.distance(to_rows(along)).min(initial=1) > BURGER - SHAVE - 0.002
