from dataclasses import replace

from caql_ros import load_scenario, train
from caql_ros.team.conditions import conditions
from caql_ros.world.scenario import Rewards


def unmet(team, **how):
    return [condition for condition, holds in conditions(team, **how).items() if not holds]


def test_the_strictest_settings_leave_only_the_walls():
    learning = {"online": {"rule": "equation_9", "step_size": "one_over_n"}}
    strict = replace(
        load_scenario("paper_room"), learning=learning, abap={"ties": "random"}, rewards=Rewards(discount=0.3)
    )
    team = train(strict, 1000, "online")
    [only] = unmet(team)
    assert "walls" in only
    assert "stationary" in unmet(team, abap_drives=True)[0]
    assert "history" in unmet(train(strict, 1001, "online"))[0]
    assert "m >= K" in unmet(train(replace(strict, abap={"ties": "random", "neighbours": 11}), 0, "online"))[0]


def test_the_defaults_meet_three_and_other_learners_have_none():
    scenario = load_scenario("paper_room")
    assert sum(conditions(train(scenario, 2000, "online")).values()) == 3
    assert conditions(train(scenario, 0, "phased")) == {}
