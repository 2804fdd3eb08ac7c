"""What robots would manage if they were never in each other's way.

The planner's `solo_seconds` also charges for bends, and ignores the goal's tolerance, so a lone robot beats it. Here it
only ranks and scales trips, and the times come from a Pilot that drives.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from caql_ros.jobs.endless import EndlessGoals
from caql_ros.records.events import Arrival, Event
from caql_ros.simulation.run import simulate
from caql_ros.values.limit import solo_seconds
from caql_ros.world.scenario import Scenario

DRIVEN = 2  # Of the robots with the longest planned trips. One of them is the slowest.
LONE_MINUTES = 30
GOALS, STARTS_A_GOAL = 300, 10  # Trips that are sampled. Their mean is then within about 1.5%.
GHOSTS = 5000


@lru_cache(maxsize=1)
def lap_limit(scenario: Scenario) -> float:
    """Seconds that the slowest robot needs alone, from its start to its goal."""
    planned = {r.name: solo_seconds(scenario, k, (*r.start, r.heading), r.goal) for k, r in enumerate(scenario.robots)}
    slowest = sorted((r for r in scenario.robots if not r.idle), key=lambda robot: planned[robot.name])[-DRIVEN:]
    return max(simulate(replace(scenario, robots=(robot,)), laps=1).summary["seconds"] for robot in slowest)


def ghost_rate(scenario: Scenario, first_minute: float, last_minute: float) -> float:
    """Goals a minute between these times, of one robot that passes through the others."""
    lone, rng = replace(scenario, robots=scenario.robots[:1]), np.random.default_rng(0)
    events: list[Event] = []
    simulate(lone, minutes=LONE_MINUTES, listen=events.append)
    arrivals = [event.time for event in events if isinstance(event, Arrival)]
    dealer = EndlessGoals(lone)  # With the run's seed, it deals the run's goals again.
    places = [lone.robots[0].start, *(dealer.next_job(0).stops[0].place.point for _ in range(GOALS + len(arrivals)))]

    def planned(start: int, goal: int) -> float:
        return solo_seconds(lone, 0, (*places[start], 0.0), places[goal])

    pace = arrivals[-1] / sum(planned(trip, trip + 1) for trip in range(len(arrivals)))
    trips = [pace * planned(start, goal) / 60 for goal in range(GOALS) for start in rng.choice(GOALS, STARTS_A_GOAL)]
    times = rng.choice(trips, (GHOSTS, round(3 * last_minute / np.mean(trips)) + 10)).cumsum(axis=1)
    return float(((times > first_minute) & (times <= last_minute)).sum() / GHOSTS / (last_minute - first_minute))
