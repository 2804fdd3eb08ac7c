"""What a Pilot starts from: a policy file, a checkpoint, a loaded team or nothing."""

from __future__ import annotations

import copy
from dataclasses import replace
from pathlib import Path

import numpy as np

from caql_ros.errors import InputError
from caql_ros.learning.base import LEARNERS
from caql_ros.team.policy_file import load_team, pack_team, unpack_team
from caql_ros.team.team import Team
from caql_ros.world.floor import Floor
from caql_ros.world.scenario import Scenario

Policy = str | Path | Team | None

DEFAULT_LEARNER = "replay"  # With it a Pilot plans for itself, and only carries the step simulator's experience along.
SAME_FLOOR = 0.8  # The share of their free floor that two maps have in common, if one is an edit of the other.
_SAMPLES = 100  # Points along each axis at which two floors are compared.


def own_team(policy: Policy, scenario: Scenario, seed: int, coordinator: str) -> Team:
    """One Pilot's own copy of a policy, for this scenario. It holds every agent, so that a checkpoint is whole."""
    if policy is None:
        team = Team.untrained(scenario, seed=seed)
    elif not isinstance(policy, Team):
        team = _fitted(load_team(policy), policy, scenario, seed)
    elif policy.learner_name in LEARNERS or policy.scenario.difference(scenario):
        team = _fitted(policy, "the policy", scenario, seed)
    else:
        # An outside learner need not write `state`, and then only a deep copy has all that it has learned.
        team = copy.deepcopy(policy, {id(policy.scenario): scenario})
        for agent in team.agents:
            agent.rng = np.random.default_rng([seed, agent.index])
    for agent in team.agents:
        agent.use(coordinator)
    return team


def needs_training(scenario: Scenario, learner: str | None, policy: Policy) -> bool:
    """Whether a policy must be trained before Pilots can drive. With the default learner they plan from the map."""
    return policy is None and (learner or scenario.learning.get("learner", DEFAULT_LEARNER)) != DEFAULT_LEARNER


def memory_of(team: Team, name: str) -> dict[str, np.ndarray]:
    """A robot's own memory, or else what a teammate's tells of the floor. Empty if there is neither."""
    other = next(iter(team.memories.values()), {})
    return team.memories.get(name) or {key: value for key, value in other.items() if not key.startswith("encounters/")}


def _fitted(saved: Team, source: str | Path, scenario: Scenario, seed: int) -> Team:
    difference = saved.scenario.difference(scenario)
    if difference and saved.learner_name == DEFAULT_LEARNER and saved.memories:
        # A memory is kept by place, so it outlives an edit of the map or the team. Recorded steps do not.
        if _in_common(saved.scenario.floor, scenario.floor) < SAME_FLOOR:
            raise InputError(
                f"{source}: learned on {saved.scenario.name}, and {scenario.name} has another floor. "
                "Give another policy, or a new folder for checkpoints."
            )
        return replace(Team.untrained(scenario, DEFAULT_LEARNER, seed), memories=copy.deepcopy(saved.memories))
    return unpack_team(pack_team(saved), source, seed, "abap", scenario)


def _in_common(one: Floor, other: Floor) -> float:
    """The floor that is free in both, as a share of the floor that is free in either."""
    corners = np.vstack([one.corners, other.corners])
    points = np.stack(np.meshgrid(*np.linspace(corners.min(0), corners.max(0), _SAMPLES).T), -1)
    in_one, in_other = (floor.distance(points) > 0 for floor in (one, other))
    return float((in_one & in_other).sum() / max((in_one | in_other).sum(), 1))
