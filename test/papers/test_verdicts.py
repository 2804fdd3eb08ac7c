import pytest

from caql_ros.papers import slides
from caql_ros.papers.reproduction import Results, Size
from caql_ros.papers.runs import Run, method_name
from caql_ros.papers.verdicts import _order

GOOD, NARROW, ABOVE_CENTRAL = (38, 35, 32), (38, 35, 32.1), (34, 35, 20)


@pytest.mark.parametrize(
    ("long", "short", "verdict"),
    [(GOOD, GOOD, "reproduced"), (GOOD, NARROW, "in part"), (ABOVE_CENTRAL, NARROW, "not reproduced")],
)
def test_the_verdict_on_the_order_follows_the_medians(long, short, verdict):
    runs = [
        Run(1, method_name(steps), controller, seed, 0 if seed == 2 and controller == "abap" else value, 0, 1, 0)
        for steps, values in ((1_000_000, long), (10_000, short))
        for controller, value in zip(("central", "abap", "uncoordinated"), values, strict=True)
        for seed in range(3)
    ]
    assert _order(Results(Size(), runs, [], [], [], []), "Here", [1]).verdict == verdict


def test_long_phases_follow_algorithm_2_and_short_ones_do_not():
    [curves] = slides.policy_dynamics(500, seed=0)
    assert curves.limit[[0, 1, -1]] == pytest.approx([0, 9 / 16, 3 / 4], abs=1e-3)
    assert all(curves.checks.values())
    assert abs(curves.lines["T = 10"] - curves.limit).max() > 0.1


def test_the_error_of_q_falls_as_phases_grow():
    [curves] = slides.q_error(100, seed=0)
    assert curves.lines["median"][-1] < 0.03 < 0.3 < curves.lines["median"][0]
