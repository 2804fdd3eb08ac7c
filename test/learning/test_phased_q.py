import numpy as np
import pytest

from caql_ros.learning.phased_q import PhasedQ


def learner(policy, inertia=0.0, delta=0.0):
    return PhasedQ(np.array([policy]), 3, 0.5, 0.1, delta, inertia)


def teach(q, *steps):
    q.learn(*(np.array(column)[:, None] for column in zip(*steps, strict=True)))


def test_the_update_counts_the_visit_first():
    q = learner([0, 0])
    teach(q, (1, 2, -8.0, 1), (0, 1, 6.0, 1), (1, 2, -8.0, 1))
    assert q.q[:, 0] == pytest.approx(np.array([[0, 0], [(6 - 2) / 2, 0], [0, -6]]))


def test_an_untried_action_does_not_look_best():
    q = learner([0, 1])
    teach(q, (0, 0, 5.0, 1), (0, 1, 3.0, 1))
    q.end_phase(np.random.default_rng(0))
    assert q.policy.tolist() == [[1, 1]]
    assert not q.q.any()


@pytest.mark.parametrize("settings", [{"inertia": 1.0}, {"delta": 1.01}])
def test_inertia_and_delta_keep_the_baseline(settings):
    q = learner([0, 1], **settings)
    teach(q, (0, 0, 5.0, 1), (0, 1, 3.0, 1))
    q.end_phase(np.random.default_rng(0))
    assert q.policy.tolist() == [[0, 1]]


def test_each_learner_experiments_at_its_own_rate_among_its_own_actions():
    q = PhasedQ(np.zeros((2, 1), int), [2, 4], 0.0, [0.2, 0.8], 0.0, 0.0)
    drawn = q.experiments(40_000, np.random.default_rng(0)) + 1
    assert np.bincount(drawn[:, 0]) / 40_000 == pytest.approx([0.8, 0.1, 0.1], abs=0.01)
    assert np.bincount(drawn[:, 1]) / 40_000 == pytest.approx([0.2] * 5, abs=0.01)
