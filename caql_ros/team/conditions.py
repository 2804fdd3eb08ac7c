"""Which conditions of Melo and Ribeiro's theorems a team's settings meet."""

from __future__ import annotations

from caql_ros.learning.online import Online
from caql_ros.team.team import Team


def conditions(team: Team, abap_drives: bool = False) -> dict[str, bool]:
    """Each condition, and whether it holds. Empty unless the learner is `online`, which the theorems are about."""
    agent = team.agents[0]
    if not isinstance(agent.learner, Online):
        return {}
    own, abap = agent.learner.settings, agent.settings
    printed, vanishes = own.rule == "equation_9", own.step_size == "one_over_n"
    falls_slowly = own.epsilon != 0 and 0 < own.epsilon_power < 1
    return {
        "Theorem 2: the update is equation (9)": printed,
        "Theorem 2: the step sizes sum to infinity, and their squares do not": vanishes,
        "Theorem 2: a stationary random policy drives (section 7.2)": not abap_drives,
        "Theorem 3: the step size is 1/n(a)": printed and vanishes,
        "Theorem 3: the discount is below 1/2, which the paper does not state": team.scenario.rewards.discount < 0.5,
        "Theorem 6: epsilon falls to zero, more slowly than Theorem 3's bound": falls_slowly,
        "Theorem 6: m >= K (N + 2)": abap.neighbours >= abap.sample * (len(team.agents) + 2),
        "Theorem 6: the history holds every step (section 7.3)": abap.history >= team.steps and not abap_drives,
        "Theorem 6: ABAP plays by the printed rule": abap.ties == "random" and abap.radius is None,
        # A wall stops a robot exactly at the wall, on every floor.
        "Theorem 6: the states have a density, with no mass on the walls (section 7.4)": False,
    }


def describe(met: dict[str, bool]) -> str:
    """The conditions, one a line."""
    return "\n".join(f"{'met    ' if holds else 'not met'}  {condition}" for condition, holds in met.items())
