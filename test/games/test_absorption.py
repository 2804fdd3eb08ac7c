import itertools

import numpy as np
import pytest

from caql_ros.errors import InputError
from caql_ros.games.absorption import Absorption
from caql_ros.games.best_replies import best_replies
from caql_ros.games.finite import matrix_game
from caql_ros.games.policy_chain import inertial

PENNIES = [[1, -1], [-1, 1]]


def absorb(inertia, *payoffs):
    return Absorption(best_replies(matrix_game(*payoffs)), inertial(inertia))


def test_two_equilibria_split_by_inertia():
    found = absorb([0.25, 0.75], [[0, -1], [-1, 1]])
    assert found.equilibria.tolist() == [0, 3]
    assert found.probabilities((0, 1)) == pytest.approx([0.25, 0.75], abs=1e-12)
    assert found.probabilities((1, 0)) == pytest.approx([0.75, 0.25], abs=1e-12)
    assert found.mean_times == pytest.approx([0, 1.6, 1.6, 0], abs=1e-12)


def test_three_equilibria_are_equally_likely():
    found = absorb([0.25, 0.75], [[7, 2, 1], [3, 5, 6], [0, 8, 4]])
    assert found.equilibria.tolist() == [0, 5, 7]
    assert found.probabilities() == pytest.approx([1 / 3] * 3, abs=1e-12)


@pytest.mark.parametrize(("inertia", "expected"), [(1 / 9, 0.13), (1 / 3, 1 / 6), (2 / 3, 0.225)])
def test_three_agents_reach_all_ones(inertia, expected):
    mean = np.indices((2, 2, 2)).mean(axis=0)
    found = absorb([inertia] * 3, 2 * (mean == 1) - mean)
    assert found.equilibria.tolist() == [0, 7]
    assert found.probabilities()[1] == pytest.approx(expected, abs=1e-12)


def test_a_team_without_inertia_cycles():
    found = absorb([0, 0], [[0, -1], [-1, 1]])
    assert [cycle.tolist() for cycle in found.cycles] == [[1, 2]]
    assert found.probabilities() == pytest.approx([0.25, 0.25, 0.5])


def test_matching_pennies_has_only_a_cycle():
    found = absorb([0.5, 0.5], PENNIES, -np.array(PENNIES))
    assert (len(found.equilibria), len(found.cycles[0])) == (0, 4)
    assert found.probabilities() == pytest.approx([1])


def test_psi_is_pluggable_and_checked():
    replies = best_replies(matrix_game([[0, -1], [-1, 1]]))
    only_the_first_moves = Absorption(replies, lambda agent, current, best: np.eye(2)[current] if agent else best)
    assert only_the_first_moves.probabilities((0, 1)) == pytest.approx([0, 1])
    with pytest.raises(InputError, match="sum to 1"):
        Absorption(replies, lambda agent, current, best: best / 2)


@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_powers_of_a_chain_built_by_loops(seed):
    rng = np.random.default_rng(seed)
    shape, inertia = (2, 3, 2), rng.uniform(0.1, 0.9, 3)
    payoffs = rng.integers(4, size=(3, *shape))
    chain = np.ones(shape + shape)
    for a, b, i in itertools.product(np.ndindex(shape), np.ndindex(shape), range(3)):
        line = payoffs[i][(*a[:i], slice(None), *a[i + 1 :])]
        best, stays = line == line.max(), a[i] == b[i]
        chain[a + b] *= stays if best[a[i]] else inertia[i] * stays + (1 - inertia[i]) * best[b[i]] / best.sum()
    limit = np.linalg.matrix_power(chain.reshape(12, 12), 2**16).mean(axis=0)
    found = absorb(inertia, *payoffs)
    assert found.probabilities() == pytest.approx(found.shares(limit), abs=1e-9)
    assert found.probabilities().sum() == pytest.approx(1)
