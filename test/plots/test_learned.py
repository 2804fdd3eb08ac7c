import numpy as np

from caql_ros import load_record, parse_scenario, simulate
from caql_ros.plots.learned import lessons
from caql_ros.plots.report import run_report

RUG, BOX = [1.0, 0.0, 2.5, 2.0], [3.3, 0.8, 3.7, 1.2]


def memory(*moves):
    """Each move is its start, its end, and its seconds of oncoming traffic."""
    starts, ends, oncoming = map(np.array, zip(*moves, strict=True))
    nothing = dict.fromkeys(("slowness", "blocked", "often_shut"), 0 * oncoming)
    return {"starts": starts, "ends": ends, "oncoming": oncoming, **nothing}


def test_a_lane_runs_the_way_that_meets_far_less_traffic():
    west = [((0, 0), (1, 0), 0.9), ((1, 0), (0, 0), 0.1)]
    both_ways = [((0, 1), (1, 1), 0.9), ((1, 1), (0, 1), 0.6)]
    north, hardly_used = [((2, 1), (2, 0), 0.8)], [((3, 1), (3, 0), 0.01)]
    found = lessons([memory(*west, *both_ways), memory(*north, *hardly_used)])
    assert found.one_way.tolist() == [[[1, 0], [0, 0]], [[2, 0], [2, 1]]]


def test_the_report_draws_the_rug_and_the_box_where_a_pilot_met_them(tmp_path):
    scenario = parse_scenario(
        {
            "world": {"size": [5, 2]},
            "robots": [{"name": "a", "model": "burger", "start": [0.4, 1], "goal": [4.6, 1]}],
            "rehearsal": {"boxes": [BOX], "slow_floor": [{"box": RUG, "factor": 0.5}]},
        }
    )
    simulate(scenario, laps=1, record=tmp_path)
    record = load_record(tmp_path)
    found = lessons([record.memory("a")])
    for links, box in ((found.slow, RUG), (found.blocked, BOX)):
        middles = links.mean(1)
        assert len(middles)
        assert np.abs(middles - middles.clip(box[:2], box[2:])).max() < 0.7
    assert any("learned.png" in section.pictures for section in run_report(record).sections)
