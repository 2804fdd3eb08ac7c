import numpy as np
import pytest

from caql_ros.coordination.abap import Abap, AbapSettings
from caql_ros.coordination.baselines import Central, Uncoordinated
from caql_ros.coordination.history import History
from caql_ros.coordination.virtual_game import VirtualGame

HERE = np.zeros((500, 2, 1))


def game(seat, payoffs=(1.0, 0, 0, 0.95)):
    return VirtualGame(np.tile(payoffs, (500, 1)), np.tile([0, 1], (500, 1)), seat, 2, 0.1)


def history(*entries):
    """Entries of (place, joint move, repeats), oldest first."""
    past = History(100, 2, 1)
    for place, play, repeats in entries:
        past.record(np.full((repeats, 2, 1), place), np.tile(play, (repeats, 1)))
    return past


@pytest.mark.parametrize("ties", ["value", "random"])
@pytest.mark.parametrize("seat", [0, 1])
def test_abap_keeps_the_convention_of_the_nearest_states(seat, ties):
    past = history((0.1, (1, 1), 12), (5.0, (0, 0), 40))
    assert (Abap(AbapSettings(ties=ties), past).choose(game(seat), HERE, np.random.default_rng(0)) == 1).all()
    assert (Central().choose(game(seat), HERE, None) == 0).all()


def test_abap_follows_a_teammate_that_it_has_been_missing():
    moves = Abap(AbapSettings(), history((0, (0, 1), 12))).choose(game(0), HERE, np.random.default_rng(0))
    assert (moves == 1).all()


def test_plays_beyond_the_radius_are_ignored():
    abap = Abap(AbapSettings(radius=0.3), history((1.0, (1, 1), 12)))
    assert (abap.choose(game(0), HERE, np.random.default_rng(0)) == 0).all()


def test_a_convention_that_goes_nowhere_is_dropped():
    abap, rng = Abap(AbapSettings(), history((0, (1, 1), 12))), np.random.default_rng(0)
    assert [abap.choose(game(0), HERE, rng)[0] for _ in range(2)] == [1, 0]


def test_ties_go_to_the_most_recent_and_the_history_is_bounded():
    past = history((0, (0, 0), 95), (0, (1, 1), 12))
    ages, _ = past.nearest(HERE[:1], np.array([[0, 1]]), 12)
    assert (len(past), sorted(ages[0])) == (100, list(range(12)))


def test_only_the_group_counts_towards_similarity():
    past = History(10, 3, 1)
    past.record(np.array([[[0.0], [0], [9]], [[1.0], [0], [0]]]), np.zeros((2, 3), int))
    ages, _ = past.nearest(np.zeros((2, 3, 1)), np.array([[0, 1], [1, 2]]), 1)
    assert ages.ravel().tolist() == [1, 0]


def test_uncoordinated_robots_miss_each_other_half_the_time():
    moves = np.stack([Uncoordinated().choose(game(k), HERE, np.random.default_rng(k)) for k in (0, 1)], 1)
    assert game(0).holds(moves).mean() == pytest.approx(0.5, abs=0.08)


def test_by_sets_the_nearest_are_those_of_a_search_through_the_whole_history():
    rng, past = np.random.default_rng(0), History(400, 3, 2)
    states, members = rng.uniform(0, 2, (60, 3, 2)), rng.permuted(np.tile([0, 1, 2], (60, 1)), axis=1)[:, :2]
    for _ in range(3):
        past.record(rng.uniform(0, 2, (150, 3, 2)), np.zeros((150, 3), int))
        ages, _ = past.nearest(states, members, 4, quantizer=np.floor)
        for state, group, found in zip(states, members, ages, strict=True):
            distances = ((np.floor(past.states) - np.floor(state))[:, group] ** 2).sum((1, 2))
            assert sorted(found) == sorted(distances.argsort(kind="stable")[:4])


@pytest.mark.parametrize(("quantizer", "move"), [(None, 0), (np.floor, 1)])
def test_by_sets_a_far_play_in_the_own_set_outweighs_a_near_one_across_the_edge(quantizer, move):
    abap = Abap(AbapSettings(ties="random", quantizer=quantizer), history((0.9, (1, 1), 12), (-0.1, (0, 0), 12)))
    assert (abap.choose(game(0), HERE, np.random.default_rng(0)) == move).all()
