"""What the report of a policy, and of a run, says."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from caql_ros.errors import InputError
from caql_ros.plots import run_sections
from caql_ros.plots.animation import gif
from caql_ros.plots.curve import curve_figure, learning_curve
from caql_ros.plots.footage import evaluation_footage, run_footage
from caql_ros.plots.learned import learned_figure, lessons
from caql_ros.plots.page import Page, Section, png
from caql_ros.plots.scenario import scenario_figure
from caql_ros.plots.seconds_to_go import seconds_figure
from caql_ros.plots.stops import evaluation_stops_figure, run_stops_figure
from caql_ros.plots.values import value_figure
from caql_ros.plots.words import duration
from caql_ros.records.record import Record, load_record
from caql_ros.records.summary import count
from caql_ros.simulation.run import simulate
from caql_ros.team.evaluation import evaluate
from caql_ros.team.policy_file import load_team
from caql_ros.team.team import Team
from caql_ros.world.scenario import Scenario

EPISODES = 200  # A success rate is then good to a few per cent.
MAPS = 4  # Robots whose values are drawn, unless they are named.
TRIAL_MINUTES = 1.0  # Of random goals, for a team that has no lap to drive.
TRIAL_ROBOT_SECONDS = 800.0
"""Simulating takes most of a report's time, in proportion to robots × seconds. So a trial ends after this many."""
LEAST_TRIAL = 20.0  # s, however large the team. Less would show robots that have hardly set off.

Places = Mapping[str, ArrayLike]


def _is_piloted(team: Team) -> bool:
    """Whether the robots drive by their Pilots' own values, and make no use of the step learner's."""
    return team.learner_name == "replay" and not team.scenario.is_points


def curve_count(team: Team, curve_seeds: int | None) -> int:
    """The seeds of the learning curve. It is the step learner's, so Pilots get none unless it is asked for."""
    return int(not _is_piloted(team)) if curve_seeds is None else curve_seeds


def policy_report(
    team: Team,
    robots: Sequence[str] = (),
    places: Places | None = None,
    seed: int = 0,
    curve_seeds: int | None = None,
    progress: Callable[[int], object] = lambda _: None,
    seconds: float | None = None,
) -> Page:
    """`robots` get value maps, with teammates at `places`. `curve_seeds` of 0 leaves out the learning curve.

    Pilots drive for at most `seconds`, which by default are fewer for a larger team.
    """
    scenario = team.scenario
    values = _values(scenario, lambda _: team, robots, places or {})
    sections = _trial(team, seed, seconds) if _is_piloted(team) else _episodes(team, seed)
    sections += [*_learned(scenario, team.memories, robots), *values]
    if (seeds := curve_count(team, curve_seeds)) and team.steps:
        curve = learning_curve(scenario, team.learner_name, team.steps, range(seed, seed + seeds), progress, team)
        text = "Tests in the step simulator: of this team, and of new ones with the same learner."
        pictures = {"curve.png": png(curve_figure(scenario, curve))}
        sections.append(Section("How much experience does it need?", text, pictures=pictures))
    return Page(f"{scenario.name}: {team.learner_name} after {team.steps:,} steps", sections)


def untrained_team(scenario: Scenario, seed: int = 0) -> Team:
    """The team for a report on a scenario, if its robots drive with no training."""
    team = Team.untrained(scenario, seed=seed)
    if not _is_piloted(team):
        raise InputError(
            f"{scenario.name}: these robots must learn first. Report on the file that `caql train` writes."
        )
    return team


def run_report(record: Record, robots: Sequence[str] = (), places: Places | None = None) -> Page:
    """`robots` have what they learned drawn, and the values that the run started from, with teammates at `places`."""
    scenario, files, load = record.scenario, record.policy_files, cache(load_team)
    sections = [run_sections.overview(record)]
    if len(record.times):
        sections += [part(record) for part in (run_sections.waiting, run_sections.lost_time, run_sections.days)]
    sections += _learned(scenario, {name: record.memory(name) for name in scenario.names}, robots)
    if len(record.times):
        sections.append(run_sections.driving(record))
    if len(files) == len(scenario.names):
        sections += _values(scenario, lambda name: load(files[name]), robots, places or {}, record.steps is not None)
    sections += run_sections.logs(record)
    sections.append(Section("How was it run?", table=_pairs({**record.options, **record.versions}, "setting")))
    return Page(f"{scenario.name}: {count(len(scenario.robots), 'robot')} for {duration(record.seconds)}", sections)


def _trial(team: Team, seed: int, seconds: float | None) -> list[Section]:
    """One lap by Pilots in `caql simulate`, or as much of it as fits into `seconds`."""
    scenario = team.scenario
    seconds = seconds or max(TRIAL_ROBOT_SECONDS / len(scenario.robots), LEAST_TRIAL)
    idle = all(robot.idle for robot in scenario.robots)
    laps, minutes = (None, min(TRIAL_MINUTES, seconds / 60)) if idle else (1, None)
    with tempfile.TemporaryDirectory() as folder:
        result = simulate(scenario, laps, minutes, policy=team, seed=seed, record=folder, time_limit=seconds)
        record = load_record(folder)
    text = f"A Pilot for each robot in `caql simulate`, from the scenario's starts (seed {seed}). "
    figures = run_sections.overview(record).figures
    if laps and not result.summary["laps"] and record.seconds >= seconds:
        text += f"These are the lap's first {duration(seconds)}. For all of it, give `caql report --seconds inf`."
        figures.pop("goals a minute", None)  # It means nothing while robots are on their first way.
    elif result.failure:
        text += f"It failed: {result.failure}."
    pictures = {
        "scenario.png": png(scenario_figure(scenario)),
        "episode.gif": gif(run_footage(record, frames=run_sections.FRAMES)),
        "stops.png": png(run_stops_figure(record)),
    }
    return [
        Section("How well does it do?", text, figures=figures),
        Section("What does it do?", pictures=pictures),
    ]


def _episodes(team: Team, seed: int) -> list[Section]:
    """Episodes in the step simulator."""
    scenario, evaluation = team.scenario, evaluate(team, EPISODES, seed=seed, trace=True)
    text = f"Episodes in the step simulator from random starts, each robot deciding alone (seed {seed})."
    pictures = {"scenario.png": png(scenario_figure(scenario)), "episode.gif": gif(evaluation_footage(team, seed=seed))}
    if not scenario.is_points:
        pictures["stops.png"] = png(evaluation_stops_figure(scenario, evaluation))
    return [
        Section("How well does it do?", text, _pairs(evaluation.summary(), "figure")),
        Section("What does it do?", "The scenario, and one episode from its starts.", pictures=pictures),
    ]


def _learned(
    scenario: Scenario, memories: Mapping[str, Mapping[str, np.ndarray]], robots: Sequence[str]
) -> list[Section]:
    """What Pilots learned by driving: the named ones, or else all."""
    for name in robots:
        scenario.index(name)
    known = {name: memories[name] for name in robots or scenario.names if memories.get(name)}
    if not known:
        return []
    question, learned = "What was learned by driving?", lessons(list(known.values()))
    if not any(map(len, learned)):
        return [Section(question, "Nothing to draw: no slow floor, one-way traffic or blocked way was found.")]
    figure = learned_figure(scenario, learned, " or ".join(known) if robots else "the team")
    text = "Where experience has corrected the floor plan. A robot pays for each of these when it picks its way."
    return [Section(question, text, pictures={"learned.png": png(figure)})]


def _values(
    scenario: Scenario, team_of: Callable[[str], Team], robots: Sequence[str], places: Places, in_steps: bool = False
) -> list[Section]:
    """A Pilot's own values, unless the robots drove `in_steps`. Only a step learner's depend on teammates."""

    def draw(name: str) -> Figure:
        if _is_piloted(team_of(name)) and not (places or in_steps):
            return seconds_figure(scenario, name)
        return value_figure(team_of(name), name, {other: at for other, at in places.items() if other != name})

    robots = robots or [robot.name for robot in scenario.robots if robot.name not in places and not robot.idle][:MAPS]
    pictures = {f"values_{name}.png": png(draw(name)) for name in robots}
    text = "Each robot's value and best moves on the way to its goal, wherever it may stand. A dot is waiting."
    return [Section("Which way does each robot go?", text, pictures=pictures)] if pictures else []


def _pairs(values: Mapping[str, Any], what: str) -> dict[str, list[Any]]:
    return {what: list(values), "value": list(values.values())}
