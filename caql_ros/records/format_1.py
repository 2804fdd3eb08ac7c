"""Records of format 1, whose runs went in steps that the whole team took together."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from caql_ros.records import events as ev
from caql_ros.world.floor import MOVE_NAMES, WAIT
from caql_ros.world.scenario import Scenario
from caql_ros.world.steps import Steps

Columns = dict[str, np.ndarray]


def step_columns(rows: list[dict[str, Any]], scenario: Scenario) -> Columns:
    """T steps as arrays by key. Raises `ValueError` for a step that no run can have written."""
    robots = len(scenario.robots)
    kinds: list[tuple[tuple[str, ...], type, tuple[int, ...]]] = [
        (("step", "lap"), int, ()),
        (("time", "reward"), float, ()),
        (("explore", "ends_lap"), bool, ()),
        (("moves", "plays"), int, (robots,)),
        (("cut",), bool, (robots,)),
        (("stops",), str, (robots,)),
        (("before", "after"), float, (robots, 3)),
        (("goals",), float, (robots, 2)),
    ]
    steps: Columns = {
        key: np.array([row[key] for row in rows], kind).reshape(len(rows), *shape)
        for keys, kind, shape in kinds
        for key in keys
    }
    if not all(np.isfinite(steps[key]).all() for key in ("before", "after", "time")):
        raise ValueError("a position or time is not a number")
    if not np.isin([steps["moves"], steps["plays"]], range(scenario.n_moves)).all():
        raise ValueError("a move is unknown")
    return steps


def events(steps: Columns, scenario: Scenario) -> Iterator[ev.Event]:
    """What the steps show of goals, activities, guard stops and laps."""
    ends = steps["time"].round(3).tolist()
    home = scenario.at_goal(steps["after"][..., :2], steps["goals"])
    for k, name in enumerate(scenario.names):
        goal, activity, arrived = None, "", False
        for step, (began, ended) in enumerate(zip([0.0, *ends], ends, strict=False)):
            if (now_bound := steps["goals"][step, k].tolist()) != goal:
                goal, arrived = now_bound, False
                yield ev.NewGoal(began, name, goal)
            now_doing = "driving" if steps["moves"][step, k] != WAIT else "arrived" if home[step, k] else "waiting"
            if now_doing != activity:
                activity = now_doing
                yield ev.ActivityChange(began, name, activity)
            if steps["stops"][step, k]:
                yield ev.GuardStop(ended, name, str(steps["stops"][step, k]))
            if home[step, k] and not arrived:
                arrived = True
                yield ev.Arrival(ended, name)
    yield from (ev.Lap(ends[step]) for step in np.flatnonzero(steps["ends_lap"]))


def experience(steps: Columns) -> Steps:
    """The steps as a learner takes them."""
    return Steps(steps["before"][..., :2], steps["moves"], steps["after"][..., :2], steps["cut"], steps["plays"])


def step_table(steps: Columns, scenario: Scenario) -> Columns:
    """One row a step: the team's columns, then each robot's."""
    move_names = np.array(MOVE_NAMES)
    columns = {key: steps[key] for key in ("step", "lap", "time", "reward")}
    columns["explore"] = steps["explore"].astype(int)
    columns["guard_stops"] = (steps["stops"] != "").sum(1)
    for k, name in enumerate(scenario.names):
        for key, label in (("before", "from"), ("after", "to"), ("goals", "goal")):
            columns |= {f"{name}_{label}_x": steps[key][:, k, 0], f"{name}_{label}_y": steps[key][:, k, 1]}
        columns[f"{name}_move"] = move_names[steps["moves"][:, k]]
        columns[f"{name}_play"] = move_names[steps["plays"][:, k]]
        columns[f"{name}_cut"] = steps["cut"][:, k].astype(int)
        columns[f"{name}_stop"] = steps["stops"][:, k]
    return columns


def lap_table(steps: Columns, scenario: Scenario) -> Columns:
    """One row a lap, with its steps and their reward."""
    laps, lap = np.unique(steps["lap"], return_inverse=True)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(lap, values, len(laps))

    driven = np.linalg.norm((steps["after"] - steps["before"])[..., :2], axis=-1)
    return {
        "lap": laps,
        "finished": total(steps["ends_lap"]).astype(int),
        "steps": np.bincount(lap),
        "seconds": total(np.diff(steps["time"], prepend=0.0)),
        "reward": total(steps["reward"]),
        "guard_stops": total((steps["stops"] != "").sum(1)).astype(int),
        **{f"{name}_metres": total(driven[:, k]) for k, name in enumerate(scenario.names)},
    }
