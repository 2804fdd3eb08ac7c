"""One seed of one learner on one scenario, under each coordinator."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from caql_ros.comparison.coordinators import use_coordinator
from caql_ros.pilot.policy import DEFAULT_LEARNER
from caql_ros.records.events import Arrival, Event
from caql_ros.simulation.run import simulate
from caql_ros.team.evaluation import evaluate
from caql_ros.team.training import train
from caql_ros.world.scenario import Scenario

NO_LEARNING = "none"  # As a learner's name: Pilots that plan from the map, and learn nothing.
PERIODS = 4  # Into which a driven run is cut for its curve. The last is the result.


class Point(NamedTuple):
    """One point of one seed's curve."""

    scenario: str
    learner: str
    coordinator: str
    seed: int
    experience: float
    """Steps trained on, or else the minute at which the period ends."""
    figures: dict[str, float]
    """The first is the score."""


def trained(
    scenario: Scenario, learner: str, coordinators: Sequence[str], seed: int, steps: int, episodes: int
) -> list[Point]:
    """Train one team in the step simulator, and test it under each coordinator from the same starts."""
    team, points = train(scenario, steps, learner, seed), []
    for coordinator in coordinators:
        for agent in team.agents:
            use_coordinator(agent, coordinator)
        test = evaluate(team, episodes, seed=seed)
        figures = (
            {"return": test.returns, "success": test.success, "crashes": test.crashes}
            if scenario.is_points
            else {"steps_home": test.steps, "success": test.success, "guard_stops": test.guard_stops}
        )
        means = {name: float(values.mean()) for name, values in figures.items()}
        points.append(Point(scenario.name, learner, coordinator, seed, steps, means))
    return points


def driven(scenario: Scenario, learner: str, coordinator: str, seed: int, minutes: float) -> list[Point]:
    """Drive Pilots to endless goals. Contacts and guard stops are those of the whole run."""
    learning = {**scenario.learning, "learner": DEFAULT_LEARNER if learner == NO_LEARNING else learner}
    events: list[Event] = []
    summary = simulate(
        replace(scenario, learning=learning),
        minutes=minutes,
        learn=learner != NO_LEARNING,
        coordinator=coordinator,
        seed=seed,
        listen=events.append,
    ).summary
    edges = np.linspace(0, minutes, PERIODS + 1)
    goals = np.histogram([event.time / 60 for event in events if isinstance(event, Arrival)], edges)[0]
    whole = {name: summary[name] for name in ("contacts", "guard_stops")}
    return [
        Point(scenario.name, learner, coordinator, seed, end, {"goals_per_minute": count * PERIODS / minutes, **whole})
        for end, count in zip(edges[1:].tolist(), goals.tolist(), strict=True)
    ]
