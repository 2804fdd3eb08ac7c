"""ABAP between robots that drive, against the other coordinators."""

import numpy as np
import pytest
from lessons import CORRIDOR, CROSSING, CROSSROADS, SWAP, seconds_lost_in_encounters


def test_two_robots_lose_less_at_a_crossing_than_uncoordinated_ones():
    abap, uncoordinated = (
        np.mean(seconds_lost_in_encounters(CROSSROADS, CROSSING, name, 6)) for name in ("abap", "uncoordinated")
    )
    assert abap < 0.8 * uncoordinated


def test_two_robots_that_meet_head_on_lose_under_half_as_much_as_uncoordinated_ones():
    abap, uncoordinated = (
        np.mean(seconds_lost_in_encounters(CORRIDOR, SWAP, name, 6)) for name in ("abap", "uncoordinated")
    )
    assert uncoordinated > 0.5
    assert abap < uncoordinated / 2


def test_it_gives_in_to_a_teammate_that_keeps_left_before_they_have_to_stop():
    assert max(seconds_lost_in_encounters(CORRIDOR, SWAP, "abap", 1, seed, sight=9)[0] for seed in range(8)) < 3


@pytest.mark.parametrize("sight", [9, 1.2], ids=["early", "late"])
def test_it_learns_to_pass_a_teammate_that_keeps_left(sight):
    abap, argmax = (seconds_lost_in_encounters(CORRIDOR, SWAP, name, 5, sight=sight) for name in ("abap", "central"))
    assert np.mean(abap) < np.mean(argmax) / 2
    assert abap[-1] < 1.5
