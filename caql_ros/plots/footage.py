"""What an animation shows, from a run's record or from a policy's evaluation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from caql_ros.errors import InputError
from caql_ros.records.record import Record
from caql_ros.world.scenario import Scenario

if TYPE_CHECKING:
    from caql_ros.team.team import Team

FRAME_RATE = 12.5  # A GIF counts in hundredths of a second.
MOST_FRAMES = 400
RUN_SPEED = 6.0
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


def run_footage(record: Record, lap: int | None = None) -> Footage:
    """A whole run, or one lap of it, at six times its speed, or faster where that would take too many frames."""
    record.require_steps()
    steps = record.steps
    chosen = np.flatnonzero(steps["lap"] == lap) if lap else np.arange(len(steps["lap"]))
    if not len(chosen):
        raise InputError(f"{record.folder}: has no lap {lap}. Its last is {steps['lap'].max()}.")
    begin, end = np.r_[0.0, steps["time"]][[chosen[0], chosen[-1] + 1]]
    times = np.linspace(begin, end, min(round((end - begin) / RUN_SPEED * FRAME_RATE) + 2, MOST_FRAMES))
    moment = np.searchsorted(record.times, times).clip(max=len(record.times) - 1)
    step = np.searchsorted(steps["time"], times).clip(chosen[0], chosen[-1])
    captions = [f"lap {steps['lap'][k]}, step {steps['step'][k]}, {t:.0f} s" for k, t in zip(step, times, strict=True)]
    stopped = steps["stops"][chosen] != ""
    stops = steps["after"][chosen][stopped][:, :2]
    stop_frames = np.searchsorted(times, steps["time"][chosen][stopped.nonzero()[0]])
    return Footage(record.scenario, record.poses[moment, :, :2], steps["goals"][step], captions, stops, stop_frames)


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
