"""What one robot knows of its team: the shared poses, and the hub's word on the robots that they lack."""

from __future__ import annotations

import math

import numpy as np

from caql_ros.messages import Membership, RunState
from caql_ros.motion.unicycle import Pose
from caql_ros.world.scenario import Scenario

FRESH = 0.16
"""Seconds for which a pose stands in for those that follow it: three ticks, well within the guard's stated delay."""
RUN_TIMEOUT = 1.5  # s. The hub repeats the run's state less often than the poses.
MOVED = 0.1  # m. A standing robot whose pose has changed by more than this was moved. It is five times a noisy source.


class TeamView:
    """Builds the poses that a `Pilot` or a `CollisionGuard` takes.

    No clocks are compared: what arrives between two calls of `poses` counts as being as old as the first. Both take a
    row of NaN for an obstacle where it was last seen, so a robot that stands is shown once and then left stale.

    A Pilot expects a robot that it sees to give way. So with `for_planning`, a stranded one is left stale too.
    """

    def __init__(self, scenario: Scenario, index: int, for_planning: bool = False) -> None:
        self._digest, self._index, self._for_planning = scenario.digest, index, for_planning
        self.state: RunState | None = None
        self._unknown = np.full((len(scenario.robots), 3), np.nan)
        self._shared, self._shown = self._unknown, self._unknown.copy()
        self._now = self._state_heard = self._poses_heard = -math.inf
        self.seen_by_team = -math.inf
        """When the shared poses last held this robot's own."""
        self.has_poses = False

    def hear_state(self, state: RunState) -> None:
        """Take the hub's state."""
        self.state, self._state_heard = state, self._now

    def hear_poses(self, poses: np.ndarray) -> None:
        """Take the shared poses, (N, 3) with NaN where one is stale."""
        if poses.shape == self._unknown.shape:
            self._shared, self._poses_heard, self.has_poses = poses, self._now, True
            if math.isfinite(poses[self._index, 0]):
                self.seen_by_team = self._now

    def hears_hub(self, now: float) -> bool:
        """Whether a hub has lately been heard to hold a run."""
        return self.state is not None and not self.state.over and now - self._state_heard <= RUN_TIMEOUT

    def poses(self, now: float, own: Pose | None) -> np.ndarray:
        """(N, 3) for this tick. The robot's own row is `own`, which is fresher than the shared one."""
        self._now, state = now, self.state
        rows = (self._shared if now - self._poses_heard <= FRESH else self._unknown).copy()
        if state and state.scenario == self._digest:
            for k, (membership, stranded) in enumerate(zip(state.membership, state.stranded, strict=True)):
                if membership is Membership.GONE:
                    rows[k], self._shown[k] = np.inf, np.nan
                elif stranded:
                    rows[k] = self._stranded_row(k, rows[k], state)
        rows[self._index] = np.nan if own is None else own
        np.copyto(self._shown, rows, where=np.isfinite(rows))
        return rows

    def _stranded_row(self, k: int, live: np.ndarray, state: RunState) -> np.ndarray:
        seen = math.isfinite(live[0])
        if seen and not self._for_planning:
            return live
        pose = live if seen else np.array(state.last_seen[k] or self._unknown[k])
        return self._unknown[k] if math.dist(pose[:2], self._shown[k, :2]) <= MOVED else pose
