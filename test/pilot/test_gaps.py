"""Any gap that a robot fits through is driven at the first try, or named as too tight."""

import math

import numpy as np
import pytest
from lessons import Shuttle, scene

from caql_ros import InputError, describe, parse_scenario

NEEDED = 0.348  # By a Burger.


def door(width, rng):
    x, y, depth = rng.uniform([0.9, 0.2, 0.05], [1.2, 0.9, 0.3]).tolist()
    return [[x, 0, x + depth, y], [x, y + width, x + depth, 1.6]], (x + depth / 2, y + width / 2)


def slanting_gap(width, rng):
    """Between the corners of two walls that do not line up."""
    x, y, angle = rng.uniform([1.2, 0.5, 0.2], [1.4, 0.8, 1.3]).tolist()
    left, low = x - width * math.sin(angle), y + width * math.cos(angle)
    return [[x, 0, x + 0.1, y], [left - 0.1, low, left, 1.6]], ((x + left) / 2, (y + low) / 2)


def across(walls, goal=(2.1, 1.1)):
    return scene({"size": [2.4, 1.6], "obstacles": walls}, ([0.3, 0.5], list(goal)))


@pytest.mark.parametrize("kind", [door, slanting_gap])
@pytest.mark.parametrize("spare", [0.001, 0.004, 0.01, 0.02, 0.04, 0.07])
def test_a_gap_that_is_wide_enough_is_driven_at_the_first_try(kind, spare):
    scenario = across(kind(NEEDED + spare, np.random.default_rng(round(1000 * spare)))[0])
    assert not describe(scenario)["too_tight"]
    assert Shuttle(scenario).trip(30) < 20


@pytest.mark.parametrize("kind", [door, slanting_gap])
def test_a_gap_that_is_too_tight_is_named(kind):
    walls, (x, y) = kind(0.32, np.random.default_rng(0))
    [gap] = describe(across(walls, goal=(0.3, 1.1)))["too_tight"]
    assert math.dist((gap["x"], gap["y"]), (x, y)) < 0.15
    assert gap["width"] == pytest.approx(0.32, abs=0.015)
    with pytest.raises(InputError, match=rf"unreachable .* The gap at \({gap['x']:.2f}, {gap['y']:.2f}\)"):
        across(walls)


def test_a_gap_that_is_as_quickly_driven_round_is_not_named():
    posts = [[1.2, 0.55, 1.25, 0.6], [1.2, 0.92, 1.25, 0.97]]
    assert not describe(across(posts))["too_tight"]


def test_a_team_of_a_hundred_is_described():
    robots = [{"name": f"r{k}", "model": "burger", "start": [1 + k % 10, 1 + k // 10]} for k in range(100)]
    facts = describe(parse_scenario({"world": {"size": [12, 12]}, "robots": robots}))
    assert facts["cells"] == 30 * 30
