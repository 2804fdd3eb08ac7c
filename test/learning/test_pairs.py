import itertools
import weakref

import numpy as np

from caql_ros import load_scenario
from caql_ros.learning.step_tables.joint import JointCosts
from caql_ros.learning.step_tables.pairs import MISSING
from caql_ros.learning.step_tables.terrain import Terrain


def delay(terrain, first, second):
    lattice, side = terrain.lattices[0], 2 * terrain.reach + 1
    table = terrain.delays(0, 1, *(robot.goal for robot in terrain.scenario.robots)).reshape(-1, side, side)
    j, k = lattice.node(np.array([first, second]))
    return table[(j, *(lattice.squares[k] - lattice.squares[j] + terrain.reach))]


def test_the_delay_is_the_way_to_the_bay_and_back():
    terrain = Terrain(load_scenario("give_way"))
    assert delay(terrain, (3.9, 0.3), (1.1, 0.3)) == 0
    assert delay(terrain, (1.1, 0.3), (1.3, 0.3)) == MISSING
    near, far = (int(delay(terrain, (x, 0.3), (x + 0.8, 0.3))) for x in (1.5, 0.5))
    assert near > 0
    assert far - near == 10  # Robot 2 backs five more squares, and drives them again.


def test_a_terrain_is_freed_as_soon_as_it_is_replaced():
    terrain = Terrain(load_scenario("give_way"))
    delay(terrain, (3.9, 0.3), (1.1, 0.3))
    lattice = weakref.ref(terrain.lattices[0])
    del terrain
    assert lattice() is None


def test_the_reference_cannot_be_improved_by_any_two_and_every_group_agrees_on_it():
    rng = np.random.default_rng(0)
    own, pair = rng.random((20, 5, 5)), rng.random((20, 5, 5, 5, 5)) * np.triu(np.ones((5, 5)), 1)[..., None, None]
    costs = JointCosts(own, pair + pair.transpose(0, 2, 1, 4, 3))
    rows, robots = np.arange(20)[:, None], np.arange(5)

    def total(moves):
        together = pair[rows[..., None], robots[:, None], robots, moves[:, :, None], moves[:, None]]
        return own[rows, robots, moves].sum(1) + together.sum((1, 2))

    for members in itertools.permutations(range(5), 2):
        q = costs.stage(np.tile(members, (20, 1))).q
        assert (q.argmax(1) == costs.reference[:, members] @ [5, 1]).all()
        for index, joint in enumerate(itertools.product(range(5), repeat=2)):
            moves = costs.reference.copy()
            moves[:, members] = joint
            assert np.allclose(q[:, index], total(costs.reference) - total(moves), atol=2e-3)
