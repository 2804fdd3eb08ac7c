"""The lines that tell the operator how a run is going, and what it waits for."""

from __future__ import annotations

import math
from collections.abc import Callable

from caql_ros.control.messages import DRIVING, ENDED, Step

EVERY = 2.0  # Seconds between lines, but for laps and changes of phase.
REMIND = 15.0  # Seconds after which an unchanged line is said again.


class Progress:
    """Says each lap and each change of phase at once, and the rest at a readable pace."""

    def __init__(self, laps: int, say: Callable[[str], object]) -> None:
        self._say = say
        self._of = f" of {laps}" if laps else ""
        self._lap, self._phase, self._line = 0, "waiting", ""
        self._said: float | None = None

    def update(self, step: Step, now: float) -> None:
        """Say what is due. `now` is wall time."""
        if step.lap != self._lap:
            self._lap = step.lap
            self._say(f"Lap {step.lap}{self._of} finished, at step {step.step - 1}")
        if self._said is None:
            self._said = now
        if step.phase in ENDED or (step.phase == self._phase and now - self._said < EVERY):
            return
        line = self._describe(step)
        if line != self._line or now - self._said >= REMIND:
            self._phase, self._line, self._said = step.phase, line, now
            self._say(line)

    def _describe(self, step: Step) -> str:
        if step.why or step.phase != DRIVING:
            return f"{'Holding' if step.armed else 'Waiting'}: {step.why or 'the team has changed'}"
        if step.explore:
            return f"Exploring, step {step.step}"
        robots = zip(step.robots, step.poses, step.goals, step.active, strict=True)
        to_go = sorted(((math.dist(pose[:2], goal), name) for name, pose, goal, on in robots if on), reverse=True)
        furthest = ", ".join(f"{name} {distance:.1f} m" for distance, name in sorted(to_go[:4], key=lambda r: r[1]))
        return f"Lap {step.lap + 1}{self._of}, step {step.step}. To go: {furthest}{', ...' * (len(to_go) > 4)}"
