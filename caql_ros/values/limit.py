"""The time that a robot needs when it is alone, against which a team's times are measured."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from caql_ros.values.plan import SLOT, Member
from caql_ros.values.search import alone
from caql_ros.values.solo import Costs
from caql_ros.values.travel import travel_of
from caql_ros.world.scenario import Scenario

_floor_plan_costs = lru_cache(maxsize=4)(Costs)


def solo_seconds(scenario: Scenario, index: int, pose: Sequence[float], goal: Sequence[float]) -> float:
    """Seconds from a pose to a goal on the robot's best path by the floor plan; infinite where there is none."""
    values = _floor_plan_costs(travel_of(scenario, index)).values(complex(goal[0], goal[1]))
    member = Member(index, complex(pose[0], pose[1]), pose[2], values)
    plan = alone(member)
    if not plan.moves:
        return plan.cost if plan.stranded else abs(plan.end - member.point) / values.travel.speed
    # Q also charges for bends, so the seconds are added up along the path.
    move, seconds = plan.moves[-1], plan.arrivals[-1] * SLOT
    while onward := values.best_onward(move):
        move, turn, _ = onward
        seconds += turn + values.seconds[move]
    lanes = member.lanes
    return seconds + abs(complex(goal[0], goal[1]) - lanes.point[lanes.head[move]]) / values.travel.speed
