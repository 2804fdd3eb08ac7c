"""One robot's agent: its Pilot, fed with the shared poses, the goals and its own scan."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from geometry_msgs.msg import TwistStamped

from caql_ros.errors import InputError
from caql_ros.messages import Hold, Phase, Report, RunState, Status
from caql_ros.motion.unicycle import STOP, Command
from caql_ros.pilot.pilot import Pilot
from caql_ros.pilot.policy import needs_training
from caql_ros.ros import protocol
from caql_ros.ros.learning import Learning
from caql_ros.ros.node import RobotNode, run_nodes
from caql_ros.ros.scan_feed import ScanFeed
from caql_ros.ros.settings import FROZEN
from caql_ros.ros.team_feed import follow_team
from caql_ros.safety.team_view import TeamView

REPEAT = 0.5  # s between repeats of a report that has not changed.
IDLE = (math.nan, math.nan)


class AgentNode(RobotNode):
    """Answers each status of its guard with a command, so it needs no clock. It is silent until it has its policy."""

    def __init__(self, **options: Any) -> None:
        super().__init__("agent", **options)
        self._trained = needs_training(self.scenario, self.settings.learner, self.settings.policy)
        if self._trained and not (self.settings.folder / FROZEN).exists():
            raise InputError("this learner must be trained first. Give the parameter policy a file from `caql train`.")
        self._team = TeamView(self.scenario, self.index, for_planning=True)
        follow_team(self, self._team)
        self._scans = ScanFeed(self)
        self._learning: Learning | None = None
        self._briefed: tuple[str, int] | None = None
        self._goals = np.full((len(self.scenario.robots), 2), np.nan)
        self._keep_out: object = None
        self._raw, self._answered = TwistStamped(), -math.inf
        self._report, self._reported = Report(""), -math.inf
        self._commands = self.create_publisher(TwistStamped, self.topic(protocol.RAW), protocol.RELIABLE)
        self._tell = protocol.sender(self, self.topic(protocol.REPORT))
        self._awaiting_policy = self.create_timer(0.05, self._load)

    def close(self) -> None:
        """Keep what has been learned."""
        if self._learning:
            self._learning.close()

    def _load(self) -> None:
        if not self._trained or self.settings.trained_file.exists():
            self.destroy_timer(self._awaiting_policy)
            self._learning = Learning(self)
            protocol.listen(self, self.topic(protocol.STATUS), Status, self._answer)
            self.create_timer(REPEAT, self._save_at_end)

    def _answer(self, status: Status) -> None:
        if status.time != self._answered:  # A guard repeats itself while a simulation's time stands still.
            self._answered, self._raw.header.stamp = status.time, protocol.stamp(status.time)
            self._raw.twist.linear.x, self._raw.twist.angular.z = map(float, self._drive(status))
        self._commands.publish(self._raw)
        self._tell_hub(status.time)

    def _drive(self, status: Status) -> Command:
        assert self._learning
        state, scan = self._team.state, self._scans.take(status)
        known = state is not None and state.scenario == self.scenario.digest
        if state and known and (state.run, state.revision) != self._briefed:
            self._brief(self._learning, state)
        pilot = self._learning.pilot
        # A Pilot that is kept still must not take that for slow floor or a jam. Without its own pose, it holds.
        # But a guard that holds for want of an answer will obey this one.
        free = known and status.hold in (Hold.NONE, Hold.NO_AGENT) and bool(state and state.armed)
        if status.hold or status.limit:
            pilot.sent(status.command)
        if pilot.step_policy and state:
            pilot.step_policy.explore = int(state.phase is Phase.EXPLORING)
        poses = self._team.poses(status.time, status.pose if free else None)
        command = pilot.drive(status.time, poses, self._goals, scan)
        if not free:
            pilot.sent(STOP)
            return STOP
        self._learning.drove()
        return command

    def _brief(self, learning: Learning, state: RunState) -> None:
        self._briefed, before = (state.run, state.revision), learning.pilot
        learning.follow_hub(state.coordinator, state.learn)
        pilot: Pilot = learning.pilot
        self._goals = np.array([goal or IDLE for goal in state.goals])
        if pilot.step_policy and state.phase is Phase.EXPLORING:  # It explores by its own policy, and needs no goals.
            self._goals = self.scenario.goals
        pilot.goal_heading = state.headings[self.index]
        if state.keep_out != self._keep_out or pilot is not before:
            self._keep_out = state.keep_out
            pilot.keep_out(state.keep_out)

    def _save_at_end(self) -> None:
        if self._learning and self._team.state and self._team.state.over:
            self._learning.save()

    def _tell_hub(self, now: float) -> None:
        assert self._learning
        pilot = self._learning.pilot
        activity, text, *_ = pilot.status
        report = Report(activity.value, text, pilot.guard_stops, self._learning.problem)
        if report != self._report or now - self._reported >= REPEAT:
            self._report, self._reported = report, now
            self._tell(report)


def main() -> None:
    """`ros2 run caql_ros agent`."""
    run_nodes(AgentNode)
