"""The lines that tell the operator how a run is going, and what it waits for."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from caql_ros.jobs.member import Member
from caql_ros.messages import Phase, RunState
from caql_ros.pilot.status import Activity

EVERY = 2.0  # Seconds between lines, but for laps and changes of phase.
REMIND = 15.0  # Seconds after which an unchanged line is said again.
NAMED = 4  # Robots whose way to go a line has room for.


class Progress:
    """Says each lap and each change of phase at once, and the rest at a readable pace."""

    def __init__(self, laps: int, state: RunState, team: Sequence[Member], say: Callable[[str], object]) -> None:
        self._state, self._team, self._say = state, team, say
        self._of = f" of {laps}" if laps else ""
        self._lap, self._phase, self._line = state.lap, state.phase, ""
        self._said: float | None = None

    def update(self, now: float) -> None:
        """Say what is due. `now` is wall time."""
        state = self._state
        if state.lap != self._lap:
            self._lap = state.lap
            self._say(f"Lap {state.lap}{self._of} finished")
        if self._said is None:
            self._said = now
        if state.over or (state.phase == self._phase and now - self._said < EVERY):
            return
        line = self._describe()
        if line != self._line or now - self._said >= REMIND:
            self._phase, self._line, self._said = state.phase, line, now
            self._say(line)

    def _describe(self) -> str:
        state = self._state
        if not state.armed:
            return f"Waiting: {state.why}"
        parts = ["Exploring" if state.phase is Phase.EXPLORING else self._ways_to_go()]
        parts += [f"{m.name}: something is in its way" for m in self._team if m.state == Activity.BLOCKED]
        return ". ".join([*parts, f"Holding: {state.why}"] if state.why else parts)

    def _ways_to_go(self) -> str:
        state = self._state
        robots = zip(self._team, state.goals, strict=True)
        to_go = sorted(((math.dist(m.pose[:2], goal), m.name) for m, goal in robots if goal and m.able), reverse=True)
        if not to_go:
            idle = not any(state.goals) and any(member.free for member in self._team)
            return "Idle: waiting for a job from `caql send`" if idle else "Armed"
        furthest = ", ".join(f"{name} {way:.1f} m" for way, name in sorted(to_go[:NAMED], key=lambda each: each[1]))
        lap = f"Lap {state.lap + 1}{self._of}. " if self._of or state.lap else ""
        return f"{lap}To go: {furthest}{', ...' * (len(to_go) > NAMED)}"
