"""What the report of a policy, and of a run, says."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from numpy.typing import ArrayLike

from caql_ros.plots import run_sections
from caql_ros.plots.animation import gif
from caql_ros.plots.curve import curve_figure, learning_curve
from caql_ros.plots.footage import evaluation_footage
from caql_ros.plots.page import Page, Section, png
from caql_ros.plots.scenario import scenario_figure
from caql_ros.plots.stops import evaluation_stops_figure
from caql_ros.plots.values import value_figure
from caql_ros.plots.words import duration
from caql_ros.records.record import Record
from caql_ros.records.summary import count
from caql_ros.team.evaluation import evaluate
from caql_ros.team.policy_file import load_team
from caql_ros.team.team import Team
from caql_ros.world.scenario import Scenario

EPISODES = 200
MAPS = 4  # Robots whose values are drawn, unless they are named.

Places = Mapping[str, ArrayLike]


def policy_report(
    team: Team,
    robots: Sequence[str] = (),
    places: Places | None = None,
    seed: int = 0,
    curve_seeds: int = 1,
    progress: Callable[[int], object] = lambda _: None,
) -> Page:
    """`robots` get value maps, with teammates at `places`. `curve_seeds` of 0 leaves out the learning curve."""
    scenario = team.scenario
    values = _values(scenario, lambda _: team, robots, places or {})
    evaluation = evaluate(team, EPISODES, seed=seed, trace=True)
    sections = [
        Section(
            "How well does it do?",
            f"Episodes in the step simulator from random starts, each robot deciding alone (seed {seed}).",
            _pairs(evaluation.summary(), "figure"),
        ),
        Section(
            "What does it do?",
            "The scenario, and one episode from its starts.",
            pictures={
                "scenario.png": png(scenario_figure(scenario)),
                "episode.gif": gif(evaluation_footage(team, seed=seed)),
            },
        ),
        values,
    ]
    if curve_seeds and team.steps:
        curve = learning_curve(scenario, team.learner_name, team.steps, range(seed, seed + curve_seeds), progress)
        text = "New teams with the same learner, each trained in the step simulator and then tested."
        pictures = {"curve.png": png(curve_figure(scenario, curve))}
        sections.append(Section("How much experience does it need?", text, pictures=pictures))
    if not scenario.is_points:
        pictures = {"stops.png": png(evaluation_stops_figure(scenario, evaluation))}
        sections.append(Section("Where does the guard stop robots?", pictures=pictures))
    return Page(f"{scenario.name}: {team.learner_name} after {team.steps:,} steps", sections)


def run_report(record: Record, robots: Sequence[str] = (), places: Places | None = None) -> Page:
    """`robots` get value maps of the policy that the run started from, with teammates at `places`."""
    sections = [run_sections.overview(record)]
    if len(record.times):
        parts = run_sections.waiting, run_sections.lost_time, run_sections.days, run_sections.driving
        sections += [part(record) for part in parts]
    files, load = record.policy_files, cache(load_team)
    if len(files) == len(record.scenario.names):
        sections.append(_values(record.scenario, lambda name: load(files[name]), robots, places or {}))
    sections += run_sections.logs(record)
    sections.append(Section("How was it run?", table=_pairs({**record.options, **record.versions}, "setting")))
    team = count(len(record.scenario.robots), "robot")
    return Page(f"{record.scenario.name}: {team} for {duration(record.seconds)}", sections)


def _values(scenario: Scenario, team_of: Callable[[str], Team], robots: Sequence[str], places: Places) -> Section:
    robots = robots or [name for name in scenario.names if name not in places][:MAPS]
    for name in robots:
        scenario.index(name)
    figures = {
        name: value_figure(team_of(name), name, {k: at for k, at in places.items() if k != name}) for name in robots
    }
    text = "Each robot's value and best moves on the way to its goal, wherever it may stand. A dot is waiting."
    return Section("What has it learned?", text, pictures={f"values_{n}.png": png(f) for n, f in figures.items()})


def _pairs(values: Mapping[str, Any], what: str) -> dict[str, list[Any]]:
    return {what: list(values), "value": list(values.values())}
