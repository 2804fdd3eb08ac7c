"""What an animation shows, from a run's record or from a policy's evaluation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from caql_ros.errors import InputError
from caql_ros.plots.words import clock
from caql_ros.records import events as ev
from caql_ros.records import timeline
from caql_ros.records.record import Record
from caql_ros.records.summary import count
from caql_ros.world.scenario import Scenario

if TYPE_CHECKING:
    from caql_ros.team.team import Team

FRAME_RATE = 12.5  # A GIF counts in hundredths of a second.
MOST_FRAMES = 400  # Half a minute of animation, and a file of a few MB.
RUN_SPEED = 6.0  # Times real time. A TurtleBot then moves about 0.1 m a frame, which looks smooth.
TOP_SPEED = 24.0  # A robot then jumps 0.4 m a frame, which the eye can only just follow.
FRAMES_A_STEP = 3


@dataclass(frozen=True)
class Footage:
    """F frames of N robots."""

    scenario: Scenario
    positions: np.ndarray
    """(F, N, 2)."""
    goals: np.ndarray
    """(F, N, 2)."""
    captions: list[str]
    stops: np.ndarray
    """(S, 2): where a guard stopped a robot."""
    stop_frames: np.ndarray
    """(S,): the frame from which each stop shows."""
    trail: int = 45
    """Frames for which a robot's path and a stop stay in the picture."""
    headings: np.ndarray | None = None
    """(F, N)."""
    delayed: np.ndarray | None = None
    """(F, N): whether a robot is losing time."""
    scenes: Sequence[timeline.Scene] = ()
    """One a frame, or none."""


def run_footage(
    record: Record, lap: int | None = None, skip: float = 0.0, seconds: float = np.inf, frames: int = MOST_FRAMES
) -> Footage:
    """A run, or one lap of it, for `seconds` after the first `skip`.

    It plays at six times its speed, or up to 24 times so as to fit into `frames`. What still does not fit is left out.
    """
    record.require_poses()
    begin, end = _lap_span(record, lap) if lap else (0.0, record.seconds)
    if not 0 <= skip <= end - begin:
        raise InputError(f"{record.folder}: has only {end - begin:.0f} s to show, so {skip:g} s cannot be skipped.")
    begin += skip
    end = min(end, begin + seconds, begin + frames * TOP_SPEED / FRAME_RATE)
    times, period = np.linspace(
        begin, end, min(round((end - begin) / RUN_SPEED * FRAME_RATE) + 2, frames), retstep=True
    )
    within = np.minimum(times, max(end - 0.002, begin))  # At its very end, a lap still shows its own goals.
    poses = record.poses[record.moments_at(times)]
    activities, doing = timeline.activities_at(record, within)
    delayed = ~np.isin(activities, timeline.NOT_LOST)[doing]
    stops = [stop for stop in record.of(ev.GuardStop) if begin <= stop.time <= end]
    return Footage(
        record.scenario,
        poses[..., :2],
        timeline.goals_at(record, within),
        [f"{clock(time)}, {progress}" for time, progress in zip(times, _progress(record, within), strict=True)],
        timeline.places_of(record, stops),
        np.searchsorted(times, [stop.time for stop in stops]),
        trail=min(round(20 / max(float(period), 0.1)), 45),  # 20 s of driving.
        headings=poses[..., 2],
        delayed=delayed & np.vstack([delayed[1:], delayed[-1:]]),  # A delay of a single frame would only flicker.
        scenes=timeline.scenes_at(record, times),
    )


def _lap_span(record: Record, lap: int) -> tuple[float, float]:
    edges = timeline.lap_edges(record)
    if lap >= len(edges):
        raise InputError(f"{record.folder}: has no lap {lap}. Its last is {len(edges) - 1}.")
    return edges[lap - 1], edges[lap]


def _progress(record: Record, times: np.ndarray) -> list[str]:
    """How far the run has come at each time: in jobs if it has any, else in laps, else in goals."""

    def so_far(events: Sequence[ev.Event]) -> list[int]:
        return np.searchsorted([event.time for event in events], times, side="right").tolist()

    if jobs := record.of(ev.JobChange):
        return [f"{count(n, 'job')} done" for n in so_far([job for job in jobs if job.state == "done"])]
    if laps := record.of(ev.Lap):
        last = len(timeline.lap_edges(record)) - 1
        return [f"lap {min(n + 1, last)}" for n in so_far(laps)]
    return [f"{count(n, 'goal')} reached" for n in so_far(record.of(ev.Arrival))]


def evaluation_footage(team: Team, coordinator: str = "abap", seed: int = 0, starts: str = "scenario") -> Footage:
    """One episode in the step simulator, until the team is first home."""
    from caql_ros.team.evaluation import evaluate

    episode = evaluate(team, 1, coordinator, seed, starts, trace=True)
    assert episode.paths is not None and episode.cuts is not None
    last = int(episode.steps[0])
    path, cuts = episode.paths[: last + 1, 0], episode.cuts[:last, 0]
    steps = np.linspace(0, last, min(last * FRAMES_A_STEP + 1, MOST_FRAMES))
    before, after = path[np.floor(steps).astype(int)], path[np.ceil(steps).astype(int)]
    positions = before + (steps % 1)[:, None, None] * (after - before)
    goals = np.broadcast_to(team.scenario.goals, positions.shape)
    captions = [f"step {step:.0f}" for step in np.ceil(steps)]
    stop_frames = np.searchsorted(steps, cuts.nonzero()[0] + 1)
    return Footage(team.scenario, positions, goals, captions, path[1:][cuts], stop_frames)
