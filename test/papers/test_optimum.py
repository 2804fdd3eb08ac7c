import pytest

from caql_ros import InputError, load_scenario
from caql_ros.papers.optimum import optimal_return


@pytest.mark.parametrize(("name", "expected"), [("paper_room", 39.8), ("paper_corridor", 37.4)])
def test_the_optimum(name, expected):
    assert optimal_return(load_scenario(name)) == pytest.approx(expected, abs=0.2)


def test_discs_have_no_known_optimum():
    with pytest.raises(InputError, match="only for two points"):
        optimal_return(load_scenario("room"))
