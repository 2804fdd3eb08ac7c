"""A comparison's points, summed up over the seeds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from caql_ros.comparison.intervals import Interval, interval
from caql_ros.comparison.trials import Point
from caql_ros.papers.tables import markdown_table
from caql_ros.records.tables import write_csv

LEAD = "difference"  # The name of a figure: the score less that of the first contender, seed by seed.


class Mean(NamedTuple):
    """One point of a contender's curve."""

    scenario: str
    learner: str
    coordinator: str
    experience: float
    seeds: int
    figures: dict[str, Interval]
    """The first is the score."""


def means(points: Sequence[Point]) -> list[Mean]:
    """The curves' points. All contenders meet the same starts on a seed, so their difference is taken in pairs."""
    groups: dict[tuple[str, str, str, float], list[dict[str, float]]] = {}
    for point in sorted(points, key=lambda point: point.seed):
        groups.setdefault((*point[:3], point.experience), []).append(point.figures)
    found, first = [], points[0]
    for (scenario, learner, coordinator, experience), seeds in groups.items():
        figures = {name: interval([seed[name] for seed in seeds]) for name in seeds[0]}
        score, baseline = next(iter(figures)), groups[scenario, first.learner, first.coordinator, experience]
        if seeds is not baseline:
            own, base = (np.array([seed[score] for seed in each]) for each in (seeds, baseline))
            figures[LEAD] = interval(own - base)
        found.append(Mean(scenario, learner, coordinator, experience, len(seeds), figures))
    return found


def tables(curves: Sequence[Mean]) -> Iterator[str]:
    """For each scenario, a Markdown table of where the curves end."""
    end = max(mean.experience for mean in curves)
    for scenario in dict.fromkeys(mean.scenario for mean in curves):
        last = [mean for mean in curves if (mean.scenario, mean.experience) == (scenario, end)]
        names = list(last[-1].figures)
        rows = [[*m[1:3], *(m.figures[name].text(2) if name in m.figures else "" for name in names)] for m in last]
        yield f"{scenario}\n\n{markdown_table(['learner', 'coordinator', *names], rows)}"


def write_points(points: Sequence[Point], unit: str, path: Path) -> None:
    """A row for each figure of each seed. `unit` names the column of experience."""
    rows = [(*point[:5], *figure) for point in points for figure in point.figures.items()]
    write_csv(path, ["scenario", "learner", "coordinator", "seed", unit, "figure", "value"], rows)


def write_means(curves: Sequence[Mean], unit: str, path: Path) -> None:
    """A row for each figure's mean and interval."""
    rows = [(*mean[:5], name, *figure) for mean in curves for name, figure in mean.figures.items()]
    write_csv(path, ["scenario", "learner", "coordinator", unit, "seeds", "figure", "mean", "low", "high"], rows)
