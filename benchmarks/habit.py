"""Head-on passes in `corridor`, beside a teammate with a habit, and between robots that were trained apart."""

from __future__ import annotations

import numpy as np

from caql_ros import load_scenario, train
from caql_ros.papers.tables import markdown_table
from caql_ros.team.agent import Agent
from caql_ros.world.floor import WAIT, E, N, S, W
from caql_ros.world.simulator import StepSimulator
from caql_ros.world.steps import Steps

PRACTICE, COUNTED = 50, 200
_MIDDLE = 4.5


def habit_move(positions: np.ndarray, goal: np.ndarray, side: int, sight: float) -> int:
    """Robot 2 drives for its goal and never waits. With robot 1 ahead and within `sight`, it keeps to one wall."""
    (other, _), (x, y) = positions
    forward = np.sign(goal[0] - x)
    if 1 < x < 4 and -0.4 < (other - x) * forward < sight and (y - _MIDDLE) * side < 0.3:
        return N if side > 0 else S
    if abs(goal[0] - x) > 0.2:
        return E if forward > 0 else W
    return WAIT if abs(goal[1] - y) <= 0.2 else N if y < goal[1] else S


def passes(agents: list[Agent], count: int, seed: int, habit: tuple[int, float] | None = None) -> tuple[list, list]:
    """Play passes from the starts, learning as they go. For each: whether it was clean, and robot 2's side."""
    scenario = agents[0].scenario
    simulator = StepSimulator(scenario, np.random.default_rng(seed))
    clean, sides = [], []
    for _ in range(count):
        positions, stopped, side = scenario.starts[None], False, 0
        for _ in range(100):
            moves = [int(agent.decide(positions).move[0]) for agent in agents[: 1 if habit else 2]]
            joint = np.array([[*moves, habit_move(positions[0], scenario.goals[1], *habit)] if habit else moves])
            outcome = simulator.step(positions, joint)
            for agent in {id(agent.learner): agent for agent in agents}.values():
                agent.observe(Steps(positions, joint, outcome.after, outcome.cut, joint))
            positions, stopped = outcome.after, stopped or bool(outcome.crashed[0])
            dx, dy = positions[0, 1] - positions[0, 0]
            side = side or int(np.sign(dy)) * (dx < 0)
            if outcome.home[0]:
                break
        clean.append(bool(outcome.home[0]) and not stopped)
        sides.append(side)
    return clean, sides


def clean_share(coordinator: str, apart: bool, sight: float | None, seed: int = 0, counted: int = COUNTED) -> float:
    """The share of passes, after the practice, that end at the goals with no guard stop."""
    scenario = load_scenario("corridor")
    expected = train(scenario, seed=seed).agents
    for agent in expected:
        agent.use("central")
    habit = sight and (-1 if np.mean(passes(expected, 10, seed)[1]) > 0 else 1, sight)
    agents = train(scenario, seed=seed).agents
    if apart:
        agents[1] = train(scenario, 1000, seed=seed + 1).agents[1]
    for agent in agents:
        agent.use(coordinator)
    return float(np.mean(passes(agents, PRACTICE + counted, seed, habit or None)[0][PRACTICE:]))


if __name__ == "__main__":
    cases = {
        "Teammate keeps to the unexpected side from the corridor's mouth": (False, 9.0),
        "Teammate swerves to that side from 1.5 m": (False, 1.5),
        "Teammate swerves to that side from 1.0 m": (False, 1.0),
        "Trained apart, on 10,000 and 1,000 steps": (True, None),
    }
    rows = [[name, *(f"{clean_share(c, *case):.1%}" for c in ("abap", "central"))] for name, case in cases.items()]
    print(markdown_table(["Passes with no guard stop", "ABAP", "argmax"], rows))
